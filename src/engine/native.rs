//! Translates kernel code to machine code, through Cranelift.

use std::sync::{LazyLock, Mutex};

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self, AbiParam, BlockArg, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Value};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};

use crate::kernel::{self, ARITY, Address, BinaryOp, Code, Exit, Function, Inst, Reg, UnaryOp, Width};

/// Machine code, and the owner of its memory.
pub struct Compiled {
    pub code: Code,
    _memory: CodeMemory,
}

/// Frees the memory of a module, which would otherwise be leaked.
struct CodeMemory(Mutex<Option<JITModule>>);

/// Cranelift cannot be interrupted, so a function that would keep it busy past a time limit is left to the interpreter.
const LARGEST: usize = 150_000;

/// The processor that this is running on, with the features detected on it.
static HOST: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    let settings = [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    settings.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (isa.pointer_type() == I64).then_some(isa)
});

/// Returns `None` where there can be no machine code, as in a process that is denied executable memory.
pub fn compile(function: &Function) -> Option<Compiled> {
    if function.size() > LARGEST {
        return None;
    }
    // The default provider of memory reports a refusal as an error, where Cranelift's arena would panic.
    let mut builder = JITBuilder::with_isa(HOST.clone()?, default_libcall_names());
    builder.symbol("floor", floor as *const u8);
    let mut module = JITModule::new(builder);
    let code = define(function, &mut module);
    let memory = CodeMemory(Mutex::new(Some(module)));
    Some(Compiled { code: code?, _memory: memory })
}

fn define(function: &Function, module: &mut JITModule) -> Option<Code> {
    let mut context = module.make_context();
    context.func.signature.params = vec![AbiParam::new(I64); ARITY];
    context.func.signature.returns = vec![AbiParam::new(I64)];
    let id = module.declare_anonymous_function(&context.func.signature).ok()?;

    let mut scratch = FunctionBuilderContext::new();
    let itself = module.declare_func_in_func(id, &mut context.func);
    let mut translator = Translator::new(function, itself, FunctionBuilder::new(&mut context.func, &mut scratch));
    translator.translate();
    translator.out.finalize(module.target_config());

    let defined = module.define_function(id, &mut context);
    debug_assert!(!matches!(defined, Err(ModuleError::Compilation(_))), "{defined:?}\n{function}");
    defined.ok()?;
    module.finalize_definitions().ok()?;
    // SAFETY: the function was declared with the signature of `Code` and the host's C calling convention.
    Some(unsafe { std::mem::transmute::<*const u8, Code>(module.get_finalized_function(id)) })
}

/// Cranelift calls this on a processor without SSE4.1, and would panic if no shared library had the name.
extern "C" fn floor(number: f64) -> f64 {
    number.floor()
}

impl Drop for CodeMemory {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.0.get_mut().map(Option::take) {
            // SAFETY: the code is only called while the `Procedure` that owns `self` is borrowed.
            unsafe { module.free_memory() }
        }
    }
}

struct Translator<'a> {
    function: &'a Function,
    out: FunctionBuilder<'a>,
    blocks: Vec<ir::Block>,
    /// A value has the type that suits what made it, and is converted where it is used.
    values: Vec<Option<Value>>,
    frame: ir::StackSlot,
    routine: ir::SigRef,
    itself: ir::FuncRef,
}

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

impl<'a> Translator<'a> {
    fn new(function: &'a Function, itself: ir::FuncRef, mut out: FunctionBuilder<'a>) -> Self {
        let bytes = function.frame_words as u32 * 8;
        let frame = out.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, 3));
        let routine = out.import_signature(out.func.signature.clone());
        let mut values = vec![None; function.insts.len()];
        let mut declare = |block: &kernel::Block| {
            let made = out.create_block();
            block.parameters.iter().for_each(|reg| values[reg.index()] = Some(out.append_block_param(made, I64)));
            if block.cold && !std::ptr::eq(block, &function[Function::ENTRY]) {
                out.set_cold_block(made);
            }
            made
        };
        let blocks = function.blocks.iter().map(&mut declare).collect();
        Self { function, out, blocks, values, frame, routine, itself }
    }

    fn translate(&mut self) {
        for (index, block) in self.function.blocks.iter().enumerate() {
            self.out.switch_to_block(self.blocks[index]);
            for &reg in &block.body {
                self.values[reg.index()] = self.instruction(&self.function[reg]);
            }
            self.exit(&block.exit);
        }
        self.out.seal_all_blocks();
    }

    fn instruction(&mut self, inst: &Inst) -> Option<Value> {
        Some(match *inst {
            Inst::Constant(value) => self.out.ins().iconst(I64, value),
            Inst::Frame { word } => self.out.ins().stack_addr(I64, self.frame, word as i32 * 8),
            Inst::Parameter => return None,
            Inst::Unary(op, a) => self.unary(op, a),
            Inst::Binary(op, a, b) => self.binary(op, a, b),
            Inst::Select(truth, yes, no) => {
                let truth = self.truth(truth);
                let yes = self.int(yes);
                let no = self.int(no);
                self.out.ins().select(truth, yes, no)
            }
            Inst::Load(at) => self.load(at),
            Inst::Store(at, value) => {
                self.store(at, value);
                return None;
            }
            Inst::Call(_, ref args) | Inst::Recurse(ref args) => {
                let mut args: Vec<_> = args.iter().map(|&arg| self.int(arg)).collect();
                args.resize_with(ARITY, || self.out.ins().iconst(I64, 0));
                let call = if let Inst::Call(routine, _) = inst {
                    let code = self.out.ins().iconst(I64, routine.code as usize as i64);
                    self.out.ins().call_indirect(self.routine, code, &args)
                } else {
                    self.out.ins().call(self.itself, &args)
                };
                self.out.inst_results(call)[0]
            }
        })
    }

    fn unary(&mut self, op: UnaryOp, a: Reg) -> Value {
        use UnaryOp::*;
        let a = match op {
            Not => self.truth(a),
            CountOnes | TrailingZeros | ToFloat => self.int(a),
            Truncate | Sqrt | Floor | FloatAbs | FloatNegate => self.float(a),
        };
        let out = self.out.ins();
        match op {
            Not => out.icmp_imm_u(IntCC::Equal, a, 0),
            CountOnes => out.popcnt(a),
            TrailingZeros => out.ctz(a),
            ToFloat => out.fcvt_from_sint(F64, a),
            Truncate => out.fcvt_to_sint_sat(I64, a),
            Sqrt => out.sqrt(a),
            Floor => out.floor(a),
            FloatAbs => out.fabs(a),
            FloatNegate => out.fneg(a),
        }
    }

    fn binary(&mut self, op: BinaryOp, a: Reg, b: Reg) -> Value {
        use BinaryOp::*;
        let (a, b) = match op {
            FloatAdd | FloatSubtract | FloatMultiply | FloatDivide | FloatMin | FloatEqual | FloatLess => {
                (self.float(a), self.float(b))
            }
            And | Or if self.has_type(a, I8) && self.has_type(b, I8) => (self.truth(a), self.truth(b)),
            _ => (self.int(a), self.int(b)),
        };
        let out = self.out.ins();
        match op {
            Add => out.iadd(a, b),
            Subtract => out.isub(a, b),
            Multiply => out.imul(a, b),
            MultiplyHigh => out.umulhi(a, b),
            Divide => out.udiv(a, b),
            Remainder => out.urem(a, b),
            SignedDivide => out.sdiv(a, b),
            And => out.band(a, b),
            Or => out.bor(a, b),
            Xor => out.bxor(a, b),
            ShiftLeft => out.ishl(a, b),
            ShiftRight => out.ushr(a, b),
            Min => out.smin(a, b),
            Max => out.smax(a, b),
            Equal => out.icmp(IntCC::Equal, a, b),
            Less => out.icmp(IntCC::SignedLessThan, a, b),
            Below => out.icmp(IntCC::UnsignedLessThan, a, b),
            AddOverflows => out.sadd_overflow(a, b).1,
            SubtractOverflows => out.ssub_overflow(a, b).1,
            MultiplyOverflows => out.smul_overflow(a, b).1,
            FloatAdd => out.fadd(a, b),
            FloatSubtract => out.fsub(a, b),
            FloatMultiply => out.fmul(a, b),
            FloatDivide => out.fdiv(a, b),
            FloatMin => {
                let less = out.fcmp(FloatCC::LessThan, a, b);
                self.out.ins().select(less, a, b)
            }
            FloatEqual => out.fcmp(FloatCC::Equal, a, b),
            FloatLess => out.fcmp(FloatCC::LessThan, a, b),
        }
    }

    fn load(&mut self, Address { base, offset, width }: Address) -> Value {
        let base = self.int(base);
        let out = self.out.ins();
        match width {
            Width::One => out.uload8(I64, TRUSTED, base, offset),
            Width::Two => out.uload16(I64, TRUSTED, base, offset),
            Width::Four => out.uload32(TRUSTED, base, offset),
            Width::Eight => out.load(I64, TRUSTED, base, offset),
        }
    }

    fn store(&mut self, Address { base, offset, width }: Address, value: Reg) {
        let base = self.int(base);
        let value =
            if width == Width::Eight && self.has_type(value, F64) { self.float(value) } else { self.int(value) };
        let out = self.out.ins();
        match width {
            Width::One => out.istore8(TRUSTED, value, base, offset),
            Width::Two => out.istore16(TRUSTED, value, base, offset),
            Width::Four => out.istore32(TRUSTED, value, base, offset),
            Width::Eight => out.store(TRUSTED, value, base, offset),
        };
    }

    fn exit(&mut self, exit: &Exit) {
        match exit {
            Exit::Jump(target, args) => {
                let args: Vec<_> = args.iter().map(|&arg| BlockArg::Value(self.int(arg))).collect();
                self.out.ins().jump(self.blocks[target.index()], &args)
            }
            Exit::Branch(truth, [yes, no]) => {
                let truth = self.truth(*truth);
                self.out.ins().brif(truth, self.blocks[yes.index()], &[], self.blocks[no.index()], &[])
            }
            Exit::Switch(position, targets) => {
                let position = self.int(*position);
                let position = self.out.ins().ireduce(I32, position);
                let calls: Vec<_> = targets
                    .iter()
                    .map(|target| self.out.func.dfg.block_call(self.blocks[target.index()], &[]))
                    .collect();
                let table = self.out.create_jump_table(ir::JumpTableData::new(calls[0], &calls));
                self.out.ins().br_table(position, table)
            }
            Exit::Return(result) => {
                let result = self.int(*result);
                self.out.ins().return_(&[result])
            }
            Exit::Open => unreachable!("`lower` ends every block that can be reached"),
        };
    }

    fn int(&mut self, reg: Reg) -> Value {
        let defined = self.values[reg.index()].or_else(|| self.instruction(&self.function[reg]));
        let value = defined.expect("a register is defined before it is used");
        match self.out.func.dfg.value_type(value) {
            F64 => self.out.ins().bitcast(I64, MemFlagsData::new(), value),
            I8 => self.out.ins().uextend(I64, value),
            _ => value,
        }
    }

    fn float(&mut self, reg: Reg) -> Value {
        match (self.values[reg.index()], &self.function[reg]) {
            (Some(value), _) if self.has_type(reg, F64) => value,
            (_, &Inst::Constant(bits)) => self.out.ins().f64const(ir::immediates::Ieee64::with_bits(bits as u64)),
            _ => {
                let bits = self.int(reg);
                self.out.ins().bitcast(F64, MemFlagsData::new(), bits)
            }
        }
    }

    fn truth(&mut self, reg: Reg) -> Value {
        self.values[reg.index()].filter(|_| self.has_type(reg, I8)).unwrap_or_else(|| self.int(reg))
    }

    fn has_type(&self, reg: Reg, ty: ir::Type) -> bool {
        self.values[reg.index()].is_some_and(|value| self.out.func.dfg.value_type(value) == ty)
    }
}
