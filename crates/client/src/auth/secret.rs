//! Text that must not be printed.

use std::{fmt, sync::Arc};

/// A token or a key. It prints masked.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(Arc<str>);

impl Secret {
    /// Shorter text is a placeholder for an emulator, and masking it would garble messages.
    const SHORTEST: usize = 8;

    /// The text itself.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Masks this secret in a message from a server or a library, which may quote its input.
    pub(crate) fn redact(&self, message: &str) -> String {
        if self.0.len() < Self::SHORTEST {
            return message.into();
        }
        // A parser's error shows the text between quotes, with its own quotes and line breaks escaped.
        let quoted = format!("{:?}", self.expose());
        message.replace(&quoted, "****").replace(self.expose(), "****")
    }

    pub(crate) fn redact_all(secrets: &[Self], mut message: String) -> String {
        for secret in secrets {
            message = secret.redact(&message);
        }
        message
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("****")
    }
}
