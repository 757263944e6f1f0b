//! Files as they really arrive: an ordinary variation changes nothing, and damage fails with its cause named.

mod control;
mod delimited;
mod documents;
mod encodings;
mod figures;
mod layouts;
mod limits;
mod tolerance;
mod variations;
