//! Fixed-function state of a pass. Numbers are those of Unity's enums, which is what materials store.

/// A number that is written in the shader or taken from a property, as in `Cull [_Cull]`.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// A constant.
    Fixed(f32),
    /// The name of a property.
    Property(String),
}

macro_rules! unity_enum {
    ($(#[$doc:meta])* $name:ident, default $default:ident: $($variant:ident = $number:literal),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("ShaderLab's `", stringify!($variant), "`.")] $variant = $number),+
        }

        impl $name {
            /// Every value, with its ShaderLab name.
            pub const ALL: &[(&str, Self)] = &[$((stringify!($variant), Self::$variant)),+];

            fn from_number(number: f32) -> Self {
                match number as i32 {
                    $($number => Self::$variant,)+
                    _ => Self::$default,
                }
            }
        }

        impl From<$name> for Setting {
            fn from(value: $name) -> Self {
                Self::Fixed(value as i32 as f32)
            }
        }
    };
}

unity_enum!(
    /// Which faces are dropped.
    Cull, default Back: Off = 0, Front = 1, Back = 2
);
unity_enum!(
    /// A depth or stencil test, as written: before depth is reversed.
    Compare, default Always: Disabled = 0, Never = 1, Less = 2, Equal = 3, LEqual = 4, Greater = 5, NotEqual = 6,
    GEqual = 7, Always = 8
);
unity_enum!(
    /// A blend weight.
    BlendFactor, default One: Zero = 0, One = 1, DstColor = 2, SrcColor = 3, OneMinusDstColor = 4, SrcAlpha = 5,
    OneMinusSrcColor = 6, DstAlpha = 7, OneMinusDstAlpha = 8, SrcAlphaSaturate = 9, OneMinusSrcAlpha = 10
);
unity_enum!(
    /// How the weighted source and destination combine.
    BlendOp, default Add: Add = 0, Sub = 1, RevSub = 2, Min = 3, Max = 4
);
unity_enum!(
    /// What happens to a stencil value.
    StencilOp, default Keep: Keep = 0, Zero = 1, Replace = 2, IncrSat = 3, DecrSat = 4, Invert = 5, IncrWrap = 6,
    DecrWrap = 7
);

/// One blend equation, as written.
#[derive(Clone, Debug, PartialEq)]
pub struct BlendSettings {
    /// A [`BlendFactor`].
    pub source: Setting,
    /// A [`BlendFactor`].
    pub destination: Setting,
    /// A [`BlendOp`].
    pub op: Setting,
}

/// One face's stencil test, as written.
#[derive(Clone, Debug, PartialEq)]
pub struct StencilSettings {
    /// A [`Compare`].
    pub compare: Setting,
    /// A [`StencilOp`].
    pub pass: Setting,
    /// A [`StencilOp`].
    pub fail: Setting,
    /// A [`StencilOp`].
    pub z_fail: Setting,
}

/// A pass's state as written. The default is ShaderLab's.
#[derive(Clone, Debug, PartialEq)]
pub struct PassState {
    /// A [`Cull`].
    pub cull: Setting,
    /// 0 or 1.
    pub z_write: Setting,
    /// A [`Compare`].
    pub z_test: Setting,
    /// 0 clamps depth instead of clipping.
    pub z_clip: Setting,
    /// Factor and units.
    pub offset: [Setting; 2],
    /// For colour, then alpha. `Blend Off` is `One Zero`.
    pub blend: [BlendSettings; 2],
    /// Unity's bits: R 8, G 4, B 2, A 1.
    pub color_mask: Setting,
    /// 0 or 1.
    pub alpha_to_mask: Setting,
    /// 0 to 255.
    pub stencil_ref: Setting,
    /// 0 to 255.
    pub stencil_read_mask: Setting,
    /// 0 to 255.
    pub stencil_write_mask: Setting,
    /// For front, then back faces.
    pub stencil: [StencilSettings; 2],
}

impl Default for PassState {
    fn default() -> Self {
        let blend = BlendSettings {
            source: BlendFactor::One.into(),
            destination: BlendFactor::Zero.into(),
            op: BlendOp::Add.into(),
        };
        let keep = || Setting::from(StencilOp::Keep);
        let stencil = StencilSettings { compare: Compare::Always.into(), pass: keep(), fail: keep(), z_fail: keep() };
        Self {
            cull: Cull::Back.into(),
            z_write: Setting::Fixed(1.0),
            z_test: Compare::LEqual.into(),
            z_clip: Setting::Fixed(1.0),
            offset: [Setting::Fixed(0.0), Setting::Fixed(0.0)],
            blend: [blend.clone(), blend],
            color_mask: Setting::Fixed(15.0),
            alpha_to_mask: Setting::Fixed(0.0),
            stencil_ref: Setting::Fixed(0.0),
            stencil_read_mask: Setting::Fixed(255.0),
            stencil_write_mask: Setting::Fixed(255.0),
            stencil: [stencil.clone(), stencil],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Blend {
    pub source: BlendFactor,
    pub destination: BlendFactor,
    pub op: BlendOp,
}

impl Blend {
    pub const OFF: Self = Self { source: BlendFactor::One, destination: BlendFactor::Zero, op: BlendOp::Add };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StencilFace {
    pub compare: Compare,
    pub pass: StencilOp,
    pub fail: StencilOp,
    pub z_fail: StencilOp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stencil {
    pub reference: u8,
    pub read_mask: u8,
    pub write_mask: u8,
    pub faces: [StencilFace; 2],
}

/// A pass's state for one material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RenderState {
    pub cull: Cull,
    pub z_write: bool,
    pub z_test: Compare,
    pub z_clip: bool,
    /// The bits of factor and units, so that the state can be hashed.
    pub offset: [u32; 2],
    pub blend: [Blend; 2],
    pub color_mask: u8,
    pub alpha_to_mask: bool,
    /// `None` where the test always passes and changes nothing.
    pub stencil: Option<Stencil>,
}

impl Default for RenderState {
    fn default() -> Self {
        PassState::default().resolve(|_| 0.0)
    }
}

impl PassState {
    pub(crate) fn resolve(&self, property: impl Fn(&str) -> f32) -> RenderState {
        let number = |setting: &Setting| match setting {
            Setting::Fixed(number) => *number,
            Setting::Property(name) => property(name),
        };
        let compare = |setting| match Compare::from_number(number(setting)) {
            Compare::Disabled => Compare::Always,
            other => other,
        };
        let faces = self.stencil.each_ref().map(|face| {
            let [pass, fail, z_fail] = [&face.pass, &face.fail, &face.z_fail].map(number).map(StencilOp::from_number);
            StencilFace { compare: compare(&face.compare), pass, fail, z_fail }
        });
        let is_idle =
            |face: &StencilFace| face.compare == Compare::Always && [face.pass, face.z_fail] == [StencilOp::Keep; 2];
        RenderState {
            cull: Cull::from_number(number(&self.cull)),
            z_write: number(&self.z_write) != 0.0,
            z_test: compare(&self.z_test),
            z_clip: number(&self.z_clip) != 0.0,
            offset: self.offset.each_ref().map(|setting| number(setting).to_bits()),
            blend: self.blend.each_ref().map(|blend| Blend {
                source: BlendFactor::from_number(number(&blend.source)),
                destination: BlendFactor::from_number(number(&blend.destination)),
                op: BlendOp::from_number(number(&blend.op)),
            }),
            color_mask: number(&self.color_mask) as u8 & 15,
            alpha_to_mask: number(&self.alpha_to_mask) != 0.0,
            stencil: (!faces.iter().all(is_idle)).then(|| Stencil {
                reference: number(&self.stencil_ref) as u8,
                read_mask: number(&self.stencil_read_mask) as u8,
                write_mask: number(&self.stencil_write_mask) as u8,
                faces,
            }),
        }
    }
}
