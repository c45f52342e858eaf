//! The kinds of change, each with its stable name and its usual severity.

/// How a change affects existing objects and clients, in ascending order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Every request that succeeded still succeeds, with the same meaning.
    Compatible,
    /// No request is known to fail, but one may, or clients may see values that they do not expect.
    Risky,
    /// A request that succeeded fails or loses data.
    Breaking,
}

impl Severity {
    /// Returns the name that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Compatible => "compatible",
            Self::Risky => "risky",
            Self::Breaking => "breaking",
        }
    }
}

macro_rules! change_kinds {
    ($($variant:ident $name:literal $severity:ident $description:literal;)*) => {
        /// A kind of change between two revisions of a CRD.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum ChangeKind {
            $(#[doc = $description] $variant,)*
        }

        impl ChangeKind {
            /// Every kind of change.
            pub const ALL: &[ChangeKind] = &[$(ChangeKind::$variant),*];

            /// Returns the stable name used by reports and allow-lists.
            pub fn name(self) -> &'static str {
                match self {
                    $(ChangeKind::$variant => $name,)*
                }
            }

            /// Returns the severity of most changes of this kind. A counterexample makes any change breaking.
            pub fn default_severity(self) -> Severity {
                match self {
                    $(ChangeKind::$variant => Severity::$severity,)*
                }
            }

            /// Returns a one-sentence description.
            pub fn description(self) -> &'static str {
                match self {
                    $(ChangeKind::$variant => $description,)*
                }
            }
        }
    };
}

change_kinds! {
    CrdAdded "crd-added" Compatible "A CRD is new.";
    CrdRemoved "crd-removed" Breaking "A CRD is removed.";
    CrdRejected "crd-rejected" Breaking "A Kubernetes version rejects the new CRD.";
    ScopeChanged "scope-changed" Breaking "The scope changes between `Namespaced` and `Cluster`.";
    NameChanged "name-changed" Breaking "The group, kind, list kind or plural changes.";
    AliasAdded "alias-added" Compatible "A singular name, short name or category is new.";
    AliasRemoved "alias-removed" Risky "A singular name, short name or category is removed.";
    ConversionChanged "conversion-changed" Risky "The conversion strategy or webhook changes.";
    VersionAdded "version-added" Compatible "A version is new, or is served again.";
    VersionRemoved "version-removed" Breaking "A version is removed.";
    VersionUnserved "version-unserved" Breaking "A version is no longer served.";
    StorageChanged "storage-changed" Risky "Another version is the storage version.";
    DeprecationChanged "deprecation-changed" Compatible "A version's deprecation or its warning changes.";
    SubresourceAdded "subresource-added" Breaking "A subresource is new.";
    SubresourceRemoved "subresource-removed" Breaking "A subresource is removed.";
    SubresourceChanged "subresource-changed" Risky "The paths of the scale subresource change.";
    SelectableFieldAdded "selectable-field-added" Compatible "A field selector is new.";
    SelectableFieldRemoved "selectable-field-removed" Breaking "A field selector is removed.";
    ColumnsChanged "columns-changed" Compatible "The printer columns change.";
    FieldAdded "field-added" Compatible "A field is new.";
    FieldRemoved "field-removed" Breaking "A field is removed.";
    PruningEnabled "pruning-enabled" Breaking "Undeclared fields are no longer stored.";
    PruningDisabled "pruning-disabled" Compatible "Undeclared fields are now stored.";
    TypeChanged "type-changed" Breaking "A value can no longer have its old type.";
    TypeWidened "type-widened" Risky "A value can also have other types.";
    RequiredAdded "required-added" Breaking "A field becomes required.";
    RequiredRemoved "required-removed" Compatible "A field becomes optional.";
    EnumAdded "enum-added" Breaking "A value is restricted to an enum.";
    EnumRemoved "enum-removed" Risky "A value is no longer restricted to an enum.";
    EnumValueAdded "enum-value-added" Risky "An enum has new values.";
    EnumValueRemoved "enum-value-removed" Breaking "An enum loses values.";
    BoundTightened "bound-tightened" Breaking "A minimum, maximum or `multipleOf` is new or stricter.";
    BoundRelaxed "bound-relaxed" Compatible "A minimum, maximum or `multipleOf` is removed or looser.";
    PatternChanged "pattern-changed" Risky "A pattern is new or different.";
    PatternRemoved "pattern-removed" Risky "A pattern is removed.";
    FormatChanged "format-changed" Risky "A format is new or different.";
    FormatRemoved "format-removed" Risky "A format is removed.";
    NullableAdded "nullable-added" Risky "A value can now be null.";
    NullableRemoved "nullable-removed" Breaking "A value can no longer be null.";
    DefaultChanged "default-changed" Risky "A default is new, different or removed.";
    ListTypeChanged "list-type-changed" Breaking "The list type or the list's keys change.";
    MapTypeChanged "map-type-changed" Risky "An object changes between granular and atomic merging.";
    JunctorChanged "junctor-changed" Risky "`allOf`, `anyOf`, `oneOf` or `not` changes.";
    RuleAdded "rule-added" Risky "A CEL rule is new.";
    RuleChanged "rule-changed" Risky "The expression of a CEL rule changes.";
    RuleRemoved "rule-removed" Risky "A CEL rule is removed.";
    RuleMessageChanged "rule-message-changed" Compatible "The message, reason or field path of a CEL rule changes.";
    DescriptionChanged "description-changed" Compatible "A description, title, example or link changes.";
    KeywordChanged "keyword-changed" Risky "Any other keyword changes.";
}

impl ChangeKind {
    /// Returns the kind whose stable name is `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}
