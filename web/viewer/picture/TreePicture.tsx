import { useMemo, useState } from "preact/hooks";
import type { Recording } from "../data";
import type { Keyed, Tree } from "../replay/frame";
import type { Subject } from "./camera";
import { enclosing } from "./geometry";
import { layOut, type Placed } from "./layout";
import { NodeShape } from "./NodeShape";
import { neighbourhood } from "./neighbourhood";
import { Stage } from "./Stage";
import { extentOf, FONTS } from "./text";

const MARGIN = 18;
const ARC_RADIUS = 17;

interface Props {
  recording: Recording;
  tree: Tree;
  /** At the answer, no node is the current one. */
  hasCurrent: boolean;
}

/** The part of a tree around the current node, or around one that the reader has clicked. */
export function TreePicture({ recording, tree, hasCurrent }: Props) {
  const [chosen, setChosen] = useState<{ tree: Tree; node: Keyed }>();
  const focus = chosen?.tree === tree ? chosen.node : tree.focus;
  const { nodes, subject } = useMemo(() => {
    const nodes = layOut(neighbourhood(tree, focus), (shown) => extentOf(recording, shown));
    return { nodes, subject: subjectOf(nodes, focus, hasCurrent) };
  }, [recording, tree, focus, hasCurrent]);
  const [from, to] = [tree.link?.from, tree.link?.to].map((node) => nodes.find((placed) => placed.shown.node === node));
  return (
    <Stage subject={subject}>
      {from && to && <path class={`edge ${tree.link?.kind}`} d={bridge(from, to)} />}
      {nodes.map((node) => node.parent && <Edge key={node.shown.node.key} from={node.parent} to={node} />)}
      {nodes.map(
        (node) => node.shown.look.state === undefined && <Arc key={`arc ${node.shown.node.key}`} rule={node} />,
      )}
      {nodes.map((placed) => (
        <NodeShape
          key={placed.shown.node.key}
          recording={recording}
          placed={placed}
          isCurrent={hasCurrent && placed.shown.node === tree.focus}
          onChoose={() => setChosen({ tree, node: placed.shown.node })}
        />
      ))}
    </Stage>
  );
}

function subjectOf(nodes: Placed[], focus: Keyed, hasCurrent: boolean): Subject {
  const bounds = enclosing(nodes, MARGIN);
  const node = nodes.find((placed) => placed.shown.node === focus);
  if (!node) return { bounds, surroundings: bounds };
  const parts = node.children.filter((child) => child.shown.look.state === undefined).flatMap((rule) => rule.children);
  const family = [node, ...node.children, ...parts];
  const bold = hasCurrent ? [] : nodes.filter((placed) => placed.shown.look.emphasis);
  return { bounds, surroundings: enclosing([...family, ...bold]), focus: enclosing([node], MARGIN) };
}

const middleOf = (node: Placed) => node.x + node.width / 2;

function Edge({ from, to }: { from: Placed; to: Placed }) {
  const { label, emphasis, mark, state } = to.shown.look;
  const top = from.y + from.height;
  const x = middleOf(to);
  const isLabelled = label !== "" && state !== undefined;
  // A label stands just above its node, so the edge has turned downwards by then.
  const turn = isLabelled ? to.y - 24 : to.y;
  const isStraight = state === undefined || from.shown.look.state === undefined;
  const bend = `${middleOf(from)} ${(top + turn) / 2 + 4} ${x} ${(top + turn) / 2 - 4}`;
  const controls = isStraight ? `${middleOf(from)} ${top} ${x} ${turn}` : bend;
  return (
    <g class={`link ${mark ?? ""}`}>
      <path
        class={emphasis ? `edge bold ${emphasis}` : "edge"}
        d={`M${middleOf(from)} ${top}C${controls} ${x} ${turn}V${to.y}`}
      />
      {isLabelled && (
        <text class="label" style={{ font: FONTS.note.font, transform: `translate(${x}px, ${to.y - 18}px)` }}>
          {label}
        </text>
      )}
    </g>
  );
}

/** Joins the edges to the parts of a rule, all of which are needed. */
function Arc({ rule }: { rule: Placed }) {
  const [first, last] = [rule.children[0], rule.children.at(-1)];
  if (!first || !last || first === last) return null;
  const top = rule.y + rule.height;
  const towards = (part: Placed) => {
    const angle = Math.atan2(part.y - top, middleOf(part) - middleOf(rule));
    return `${middleOf(rule) + ARC_RADIUS * Math.cos(angle)} ${top + ARC_RADIUS * Math.sin(angle)}`;
  };
  return <path class="arc" d={`M${towards(first)}A${ARC_RADIUS} ${ARC_RADIUS} 0 0 0 ${towards(last)}`} />;
}

/** It comes to a node from above if that lies lower, and otherwise from below. */
function bridge(from: Placed, to: Placed): string {
  const start = from.y + from.height;
  const isLower = to.y > start;
  const end = isLower ? to.y : to.y + to.height;
  const bend = isLower ? (start + end) / 2 : Math.max(start, end) + 22;
  return `M${middleOf(from)} ${start}C${middleOf(from)} ${bend} ${middleOf(to)} ${bend} ${middleOf(to)} ${end}`;
}
