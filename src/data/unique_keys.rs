//! Refuses a JSON object that has a key twice, of which `serde_json::Value` would keep the last in silence.

use std::fmt::{self, Formatter};

use foldhash::HashSet;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::text::{normal, quoted};

/// Any JSON value whose objects, at every depth, have distinct keys.
pub struct UniqueKeys;

pub fn repeated_key<E: Error>(key: &str) -> E {
    E::custom(format!("the key {} is given twice", quoted(key)))
}

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($scalar:ty)?))*) => {$(
        fn $visit<E: Error>(self $(, _: $scalar)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    accept! { visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str) }

    fn expecting(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Self, A::Error> {
        while array.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self, A::Error> {
        let mut keys = HashSet::default();
        while let Some(key) = object.next_key::<String>()? {
            if !keys.insert(normal(&key).into_owned()) {
                return Err(repeated_key(&key));
            }
            object.next_value::<Self>()?;
        }
        Ok(self)
    }
}
