//! Living under a memory limit, as a job on a cluster does.
//!
//! Large allocations are tried with [`fallibly`], and their failure is an ordinary error. Work that could hold more
//! or less asks [`spare`] first. Any other allocation that fails would abort the process, so the program's
//! [`Allocator`] ends it in an orderly way instead.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

/// What the user is told.
pub(crate) const SHORTAGE: &str = "not enough memory for this input; raise the memory limit or split the input";

/// The memory that is set aside for the rescues, and given back before they run.
const RESERVE_BYTES: usize = 16 << 20;
/// A rescue that waits on another thread could wait for ever, if that thread has run out of memory too.
const LONGEST_RESCUE: Duration = Duration::from_secs(10);

type Rescue = Box<dyn Fn() + Send>;

static RESCUES: Mutex<Vec<Rescue>> = Mutex::new(Vec::new());
static RESERVE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static IS_ENDING: AtomicBool = AtomicBool::new(false);

thread_local! {
    static MAY_FAIL: Cell<bool> = const { Cell::new(false) };
}

/// Runs a `try_reserve`, so that its failure comes back as an error rather than ending the program.
pub(crate) fn fallibly<T>(reserve: impl FnOnce() -> T) -> T {
    MAY_FAIL.set(true);
    let result = reserve();
    MAY_FAIL.set(false);
    result
}

/// Has `rescue` run before the program ends for lack of memory. The one registered last runs first.
pub fn on_shortage(rescue: impl Fn() + Send + 'static) {
    // Untouched memory counts against a limit on address space, but costs nothing else.
    let mut reserve = Vec::new();
    if fallibly(|| reserve.try_reserve_exact(RESERVE_BYTES)).is_ok() {
        *RESERVE.lock().unwrap_or_else(PoisonError::into_inner) = reserve;
    }
    let rescue = Box::new(rescue);
    RESCUES.lock().unwrap_or_else(PoisonError::into_inner).push(rescue);
}

/// The bytes that this process may still take under `ulimit` and its control group, or `None` without a limit.
pub fn spare() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let in_use = |field: &str| {
        let line = status.lines().find_map(|line| line.strip_prefix(field))?;
        let kilobytes: u64 = line.trim().trim_end_matches(" kB").parse().ok()?;
        Some(kilobytes * 1024)
    };
    let limits = [
        (getrlimit(Resource::As).current, "VmSize:"),
        (getrlimit(Resource::Data).current, "VmData:"),
        (control_group_limit(), "VmRSS:"),
    ];
    let left = limits.into_iter().filter_map(|(limit, field)| Some(limit?.saturating_sub(in_use(field).unwrap_or(0))));
    left.min().map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX))
}

/// Slurm and containers limit memory this way. The tightest limit may be that of any enclosing group.
fn control_group_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let limit_of = |line: &str| {
        let (_, rest) = line.split_once(':')?;
        let (root, file, group) = match rest.split_once(':')? {
            ("", group) => ("/sys/fs/cgroup", "memory.max", group),
            ("memory", group) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read = |group: &std::path::Path| {
            let text = std::fs::read_to_string(format!("{root}{}/{file}", group.display())).ok()?;
            text.trim().parse::<u64>().ok()
        };
        std::path::Path::new(group).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit_of).min()
}

/// glibc sets 64 MB of address space aside for each thread, which counts against a cluster's `ulimit -v`.
pub fn share_one_arena_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if getrlimit(Resource::As).current.is_some_and(|limit| limit < (256 << 20) * cores()) {
        // SAFETY: the call takes two integers and sets a limit of the allocator under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn cores() -> u64 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64)
}

/// The system's allocator, except that running out of memory ends the program with a message and status 1.
pub struct Allocator;

// SAFETY: every call goes to the system's allocator unchanged, and its result is returned unchanged or not at all.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(pointer, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[inline]
fn checked(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() && !MAY_FAIL.get() {
        end_for_lack_of_memory();
    }
    pointer
}

#[cold]
fn end_for_lack_of_memory() -> ! {
    if IS_ENDING.swap(true, Ordering::SeqCst) {
        // Another thread ran out first, and is ending the program.
        std::thread::sleep(LONGEST_RESCUE);
    } else {
        if let Ok(mut reserve) = RESERVE.try_lock() {
            *reserve = Vec::new();
        }
        if let Ok(rescues) = RESCUES.try_lock() {
            for rescue in rescues.iter().rev() {
                rescue();
            }
        }
    }
    let _ = writeln!(std::io::stderr(), "motifdeck: error: {SHORTAGE}");
    // SAFETY: `_exit` ends the process at once. `exit` would run handlers that may allocate.
    unsafe { libc::_exit(1) }
}

/// Asks that a large vector get huge pages where it is yet untouched, which saves page faults and quickens random access.
#[cfg(target_os = "linux")]
pub(crate) fn ask_for_huge_pages<T>(vector: &mut Vec<T>) {
    // The advice covers the whole first page, so that the allocator's mapping stays in one piece and can be resized.
    let offset = vector.as_ptr().addr() % 4096;
    let page = vector.as_mut_ptr().wrapping_byte_sub(offset);
    // SAFETY: this advice changes how pages are backed, and never what they hold.
    unsafe { libc::madvise(page.cast(), offset + vector.capacity() * size_of::<T>(), libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn ask_for_huge_pages<T>(_: &mut Vec<T>) {}
