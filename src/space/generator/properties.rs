//! What kind of values a generator has, and how large they are at least.

use std::any::TypeId;

use super::definition::{Form, Generator};
use super::list::Collection;
use crate::space::choice::Choice;

impl Generator {
    /// Whether it is just a strategy.
    pub(crate) fn is_sample(&self) -> bool {
        matches!(&*self.form, Form::Strategies(strategies) if strategies.labels.is_empty())
            && self.maps.is_empty()
            && self.filters.is_empty()
    }

    /// Whether some of its choices are no levels.
    pub(crate) fn is_drawn(&self) -> bool {
        *self.known.is_drawn.get_or_init(|| match &*self.form {
            Form::Levels(_) | Form::Negativity | Form::Mistake(_) => false,
            Form::List(_, collection) if !collection.is_sequence => true,
            Form::Record(_) | Form::Variants(_) | Form::List(..) => {
                self.parts().into_iter().any(Self::is_drawn)
            }
            _ => true,
        })
    }

    /// How many choices its longest smallest value has, roughly.
    pub(crate) fn width(&self) -> usize {
        *self.known.width.get_or_init(|| {
            let widths = self.parts().into_iter().map(Self::width);
            match &*self.form {
                Form::Record(_) => widths.sum(),
                Form::List(element, collection) => 1 + collection.shortest * element.width(),
                _ => 1 + widths.max().unwrap_or(0),
            }
        })
    }

    /// Whether it is a text of any length, and not one letter.
    pub(crate) fn is_text(&self) -> bool {
        self.form_type == TypeId::of::<String>() && matches!(*self.form, Form::Scalar(..))
    }

    /// Whether it picks among [`levels`](Self::levels).
    pub(crate) fn picks(&self) -> bool {
        matches!(*self.form, Form::Levels(_) | Form::Variants(_))
    }

    /// Whether covary alone sorts its values into classes.
    pub(crate) fn is_ordinary(&self) -> bool {
        let has_rules = !(self.filters.is_empty() && self.requirements.is_empty());
        match &*self.form {
            Form::Scalar(scalars, _) => scalars.special.is_empty(),
            Form::List(_, collection) => !collection.is_sequence && collection.special.is_empty(),
            Form::Record(_) => !has_rules && self.parts().into_iter().all(Self::is_ordinary),
            _ => false,
        }
    }

    pub(crate) fn holds_a_list(&self) -> bool {
        matches!(*self.form, Form::List(..) | Form::Node(_) | Form::InnerNode(_))
            || self.parts().into_iter().any(Self::holds_a_list)
    }

    pub(crate) fn holds_dependents(&self) -> bool {
        matches!(*self.form, Form::Dependent(_))
            || self.parts().into_iter().any(Self::holds_dependents)
    }

    pub(crate) fn holds_nodes(&self) -> bool {
        *self.known.holds_nodes.get_or_init(|| {
            matches!(*self.form, Form::Node(_) | Form::InnerNode(_))
                || self.parts().into_iter().any(Self::holds_nodes)
        })
    }

    pub(crate) fn nodes_in(&self, choice: &Choice) -> usize {
        match self.recursive() {
            Some(node) => 1 + node.body().nodes_in(choice),
            None => self.inside(choice).iter().map(|(part, inner)| part.nodes_in(inner)).sum(),
        }
    }

    /// The fewest nodes of recursive types that a value has, or `None` if none is finite.
    pub(crate) fn least_nodes(&self) -> Option<usize> {
        *self.known.least_nodes.get_or_init(|| self.least_nodes_by(Self::least_nodes))
    }

    /// The same, from what `of_part` says of each part.
    pub(super) fn least_nodes_by(&self, of_part: fn(&Self) -> Option<usize>) -> Option<usize> {
        match &*self.form {
            _ if !self.holds_nodes() => Some(0),
            Form::Record(_) => self.parts().into_iter().map(of_part).sum(),
            Form::Variants(payloads) => payloads.iter().filter_map(of_part).min(),
            Form::List(_, Collection { shortest: 0, .. }) => Some(0),
            Form::List(element, collection) => Some(collection.shortest * of_part(element)?),
            _ => self.recursive()?.least_nodes.get(),
        }
    }
}
