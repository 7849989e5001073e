//! The built program from outside: its command line and its transports.

mod bridges;
mod command_line;
mod daemon;
mod doctor;
mod import;
mod install;
mod launch;
mod limits;
mod mode;
mod passthrough;
mod runtime_env;
mod stdio;
mod storage;
mod support;
mod unix;
mod websocket;
