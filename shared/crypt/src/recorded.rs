//! How the crypt is recorded and watched.

use sortie_core::Recorded;

use crate::Crypt;

impl Recorded for Crypt {
    type Aim = ();
}
