//! Files, processes, fuzzy search and git on the adapter's machine.
