//! The schema that the engine sees.

use crate::argument::{Argument, Form, Omitted};
use gkeform_value::{Attribute, Block, NestedBlock, Nesting};

/// The block that holds `arguments`.
pub fn block(arguments: &[Argument]) -> Block {
    arguments.iter().fold(Block::default(), |parent, argument| {
        let name = &argument.name;
        let attribute = match (&argument.form, argument.omitted) {
            (Form::Attribute(ty), Omitted::Keeps) => Attribute::optional_computed(ty.clone()),
            // Left out, it reads back as GKE's name for "not set".
            (Form::Attribute(ty), Omitted::Resets) if argument.unset_as.is_some() => {
                Attribute::optional_computed(ty.clone())
            }
            (Form::Attribute(ty), Omitted::Resets) => Attribute::optional(ty.clone()),
            (Form::Attribute(ty), Omitted::Required) => Attribute::required(ty.clone()),
            (Form::Attribute(ty), _) => Attribute::computed(ty.clone()),
            (_, Omitted::Output) => Attribute::computed(blocks_of(argument).implied_type()),
            _ => return parent.block(name, blocks_of(argument)),
        };
        parent.attribute(name, Attribute { sensitive: argument.sensitive, ..attribute })
    })
}

/// The schema of an argument that is written as blocks.
fn blocks_of(argument: &Argument) -> NestedBlock {
    NestedBlock {
        nesting: if argument.form == Form::BlockSet { Nesting::Set } else { Nesting::List },
        min_items: u32::from(argument.omitted == Omitted::Required),
        max_items: argument.max_blocks,
        block: block(&argument.children),
    }
}
