//! What may go wrong during an apply.

use crate::engine::Cut;
use fastrand::Rng;
use gkeform_emulator::{Fault, FaultKind};

#[derive(Clone, Debug)]
pub enum Mishap {
    Cut(Cut),
    Fault(Fault),
}

impl Mishap {
    pub fn draw(rng: &mut Rng) -> Self {
        // Most applies send few requests, and some send many.
        let span = rng.choice([6, 15, 40]).unwrap();
        let (request, write) = (rng.u32(..span), rng.u32(..span / 5));
        let fault = |kind, after| Self::Fault(Fault::new(kind).after(after));
        match rng.u8(..20) {
            0..3 => Self::Cut(Cut::Interrupt(request.into())),
            3..6 => Self::Cut(Cut::KillProvider(request.into())),
            6..9 => Self::Cut(Cut::KillEngine(request.into())),
            9 => {
                let kinds = [FaultKind::Unavailable, FaultKind::TooManyRequests];
                fault(rng.choice(kinds).unwrap(), request)
            }
            10 => fault(FaultKind::LostResponse, request),
            11 => {
                let verb = rng.choice(["POST", "PUT", "DELETE"]).unwrap();
                Self::Fault(Fault::new(FaultKind::LostResponse).matching(verb).after(write))
            }
            12..14 => fault(FaultKind::StockOut, write / 2),
            14..17 => fault(FaultKind::OperationFails, write),
            _ => fault(FaultKind::Unhealthy, write / 4),
        }
    }
}
