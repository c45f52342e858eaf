//! The kinds of finding, each with its stable name and its hint.

macro_rules! finding_kinds {
    ($($variant:ident $name:literal $hint:literal;)*) => {
        /// A kind of finding.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        pub enum FindingKind {
            $($variant,)*
        }

        impl FindingKind {
            /// Every kind of finding.
            pub const ALL: &[FindingKind] = &[$(FindingKind::$variant),*];

            /// Returns the stable name used by `--allow`, `--deny` and reports.
            pub fn name(self) -> &'static str {
                match self {
                    $(FindingKind::$variant => $name,)*
                }
            }

            /// Returns a one-line suggestion for resolving the finding.
            pub fn get_hint(self) -> &'static str {
                match self {
                    $(FindingKind::$variant => $hint,)*
                }
            }
        }
    };
}

finding_kinds! {
    RepeatedKey "repeated-key" "remove one of the duplicate keys, or merge their values";
    IgnoredText "ignored-text" "start a new document with `---`, or match the indentation of the document's first line";
    YamlBoolean "yaml-boolean" "quote the value";
    DroppedField "dropped-field" "declare the field in the CRD, or stop sending it";
    ServerWarning "server-warning" "change what the warning names";
    NestedMetadata "nested-metadata" "declare the fields that users need, or set `x-kubernetes-preserve-unknown-fields: true`";
    UnknownFormat "unknown-format" "use a format that Kubernetes supports, or validate with `pattern`, `minimum` or a rule";
    UnknownKeyword "unknown-keyword" "correct the keyword, or remove it";
    IgnoredKeyword "ignored-keyword" "do not rely on the keyword until your oldest supported version implements it";
    UnguardedField "unguarded-field" "test the field with `has()` first, or make it required, or give it a default";
    TooLargeForClientApply "too-large-for-client-apply" "install it with `kubectl apply --server-side`, or shorten its descriptions";
    ForbiddenPods "forbidden-pods" "change the Pod template, or the Namespace's `pod-security.kubernetes.io/enforce` label";
    PolicyTypeError "policy-type-error" "correct the expression, or the kinds in `matchConstraints`";
    BreakingChange "breaking-change" "`crdmatrix diff` shows the counterexample; if the change is intended, pass `--allow-change`";
    RiskyChange "risky-change" "check that existing objects and clients cope with the change, and pass `--allow-change`";
}

impl FindingKind {
    /// Returns true if the finding fails the command unless it is allowed.
    pub fn is_denied_by_default(self) -> bool {
        matches!(self, Self::ForbiddenPods | Self::BreakingChange)
    }
}
