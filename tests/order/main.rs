//! Orders as spaces, and the checker of test order.

mod checker;
mod spaces;
