//! The folder in which the races run.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub type Dice = Xoshiro256PlusPlus;

pub struct Desk {
    pub folder: PathBuf,
    /// Where the public files are, if the user has them.
    data: Option<PathBuf>,
}

impl Desk {
    pub fn new(data: Option<PathBuf>) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("race");
        fs::create_dir_all(&folder).expect("the build folder can be written");
        Self { folder, data }
    }

    /// Writes a file, with dice that are the same on every run. It is streamed, because a child process's peak memory
    /// is never less than its parent's.
    pub fn write(&self, name: &str, write: impl FnOnce(&mut dyn Write, &mut Dice) -> io::Result<()>) {
        let mut file = BufWriter::new(File::create(self.folder.join(name)).expect("the desk can be written"));
        write(&mut file, &mut Dice::seed_from_u64(1)).and_then(|()| file.flush()).expect("the disk has room");
    }

    /// Copies the public file of this name if there is one, and otherwise generates a file like it.
    pub fn fetch(&self, name: &str, generate: impl FnOnce(&mut dyn Write, &mut Dice) -> io::Result<()>) {
        match self.data.as_deref().and_then(|folder| find(folder, name)) {
            Some(real) => self.write(name, |out, _| io::copy(&mut File::open(real)?, out).map(drop)),
            None => self.write(name, generate),
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.join(name)).expect("the race wrote its input")
    }
}

fn find(path: &Path, name: &str) -> Option<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().find_map(|entry| find(&entry.path(), name)),
        Err(_) => path.ends_with(name).then(|| path.into()),
    }
}
