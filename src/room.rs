use std::path::Path;

use morris_solver::{Error, Needs, Resource};

use crate::failure::{Failure, Result};
use crate::show;

/// Says what a job needs, and unless it is forced, refuses it if that is not there. The hints say
/// how to need less memory, and less disk.
pub fn announce(needs: Needs, folder: &Path, force: bool, hints: [&str; 2]) -> Result {
    let memory = show::bytes(needs.memory);
    let disk = show::bytes(needs.disk);
    show::note(format_args!("This needs up to {memory} of memory and about {disk} of disk."));
    match needs.check(folder) {
        Err(error @ Error::NoRoom { what, .. }) if !force => {
            let hint = hints[usize::from(what == Resource::Disk)];
            Err(Failure::from(error).hint(format!("{hint}; --force tries anyway")))
        }
        _ => Ok(()),
    }
}
