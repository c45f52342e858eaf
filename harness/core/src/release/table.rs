//! The release table: all differences between builds of the supported versions.

use super::CapabilitySpec;
use super::availability::availability;
use crate::Version;

/// Row syntax: `Variant "name" [go] RANGES [godebug minor] [stored (minor, patch)] "summary";`.
///
/// `RANGES` is a comma-separated list of `(minor, patch) [until (minor, patch)]`. They are versions of Kubernetes, or
/// after `go`, of the toolchain. A backport adds a range, and a revert ends one.
macro_rules! capabilities {
    ($(
        $variant:ident $name:literal $($axis:ident)? $(($minor:literal, $patch:literal) $(until $until:tt)?),+
        $(godebug $godebug:literal)? $(stored $stored:tt)? $summary:literal;
    )*) => {
        /// A behavior that only some builds of Kubernetes have.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Capability {
            $(#[doc = $summary] $variant,)*
        }

        impl Capability {
            /// Every capability, in the table's order.
            pub const ALL: &[Capability] = &[$(Capability::$variant),*];

            /// Returns this capability's row of the release table.
            pub const fn spec(self) -> &'static CapabilitySpec {
                const SPECS: &[CapabilitySpec] = &[$(CapabilitySpec {
                    name: $name,
                    summary: $summary,
                    stored_since: [$(Some(Version::from_minor_patch $stored),)? None][0],
                    availability: availability!(
                        $($axis)? $(($minor, $patch) $(until $until)?),+ $(; godebug $godebug)?
                    ),
                }),*];
                &SPECS[self as usize]
            }
        }
    };
}

capabilities! {
    // Go's standard library
    RegexNamedGroup "regex-named-group" go (22, 0) "Patterns may name a group as `(?<name>...)`";
    RegexUnicodeAliases "regex-unicode-aliases" go (25, 0) "Patterns may use Unicode category aliases such as `\\p{Letter}`";
    RegexPrefixCase "regex-prefix-case" go (26, 0) "In a pattern such as `Ab|[Aa]`, an alternative's first letter no longer takes the case of the one before";
    Ipv6GroupDigits "ipv6-group-digits" go (23, 0) "A group of an IPv6 address has at most four digits";
    TimeOffsetRange "time-offset-range" go (23, 0) "A timestamp's offset is at most 24 hours and 60 minutes";
    EmailDomainLiteral "email-domain-literal" go (23, 0) "An email address may have an IP address in brackets as its domain";
    UrlIpLiteral "url-ip-literal" go (24, 8) until (25, 0), (25, 2) "Brackets in a URL's host must hold an IPv6 address";
    UrlNoMappedIpv4 "url-no-mapped-ipv4" go (24, 8) until (24, 10), (25, 2) until (25, 4) "Brackets in a URL's host may not hold an IPv4-mapped address";
    UrlLeadingBracket "url-leading-bracket" go (25, 8) until (26, 0), (26, 1) "A URL's host has an opening bracket only at its start";
    UrlStrictHost "url-strict-host" go (26, 0) godebug 26 "The host of an HTTP URL has at most one colon outside brackets";
    UrlQueryLimit "url-query-limit" go (24, 12) until (25, 0), (25, 6) godebug 24 "A URL's query with more than 10,000 parameters reads as empty";
    MacWithoutSeparators "mac-without-separators" go (26, 0) "A MAC address may be written without separators";

    // Formats and names
    NameFormats "name-formats" (35, 0) "The formats `k8s-short-name` and `k8s-long-name` are enforced";
    LabelKeyWording "label-key-wording" (35, 0) "Label errors say `a valid label key`, and count in bytes";

    // CEL's libraries
    CelSets "cel-sets" (30, 0) stored (29, 0) "CEL has the sets library";
    CelStringFormat "cel-string-format" (30, 0) stored (29, 0) "CEL has `format` and `strings.quote`";
    CelLiteralValidators "cel-literal-validators" (30, 0) stored (29, 0) "A bad duration, timestamp or pattern literal is a compile error";
    CelNetwork "cel-network" (31, 0) stored (30, 0) "CEL has the IP and CIDR libraries";
    CelNamedFormats "cel-named-formats" (32, 0) stored (31, 0) "CEL has the format library";
    CelReservedWordFields "cel-reserved-word-fields" (32, 0) stored (31, 0) "A field named by a reserved word, such as `namespace`, needs no escaping";
    CelAuthorizerSelectors "cel-authorizer-selectors" (32, 0) "CEL declares the authorizer's `fieldSelector` and `labelSelector`";
    CelTwoVariableComprehensions "cel-two-variable-comprehensions" (33, 0) stored (32, 0) "CEL has comprehensions with two variables";
    CelOptionalLists "cel-optional-lists" (33, 0) "CEL has `first`, `last`, `optional.unwrap` and `unwrapOpt`";
    CelSemver "cel-semver" (34, 0) stored (33, 0) "CEL has the semver library";
    CelListExtensions "cel-list-extensions" (35, 0) stored (34, 0) "CEL has `slice`, `flatten`, `sort`, `sortBy`, `distinct`, `reverse` and `lists.range`";
    CelIncludes "cel-includes" (38, 0) stored (37, 0) "CEL has `includes`";

    // CEL's syntax, types and evaluation
    CelOptionalTypeName "cel-optional-type-name" (31, 0) "The type of optionals is named `optional_type`";
    CelTimeTypeNames "cel-time-type-names" (32, 0) "The bare names `duration` and `timestamp` stand for types that are undefined";
    CelMessageSize "cel-message-size" (31, 0) "The estimator no longer treats a protobuf message literal as empty";
    CelOwnResultNode "cel-own-result-node" (31, 0) "Naming the variable of `map` or `filter` `__result__` no longer clashes with the type of the result";
    CelFormatValidator "cel-format-validator" (31, 0) "A literal `format` string is checked against its arguments";
    CelComputedFormat "cel-computed-format" (32, 0) "`format` on a string that is not a literal compiles again; 1.31 panics on it";
    CelLineStartPosition "cel-line-start-position" (32, 0) "A type error at the start of a line is no longer placed on the line before";
    CelOptMapBinding "cel-opt-map-binding" (32, 0) "`optMap` checks a copy of its receiver, and reads it only if the variable is used";
    CelIndexPastEnd "cel-index-past-end" (32, 0) "`indexOf` and `lastIndexOf` give -1 from an offset past the end";
    CelContainsOffsetCidr "cel-contains-offset-cidr" (32, 4) "`containsCIDR` finds a subnet that starts at another address";
    CelHiddenAccumulator "cel-hidden-accumulator" (33, 0) "A rule can neither read nor declare `__result__`";
    CelBacktickToken "cel-backtick-token" (33, 0) "A field name in backticks is rejected as unsupported syntax, no longer as an unrecognized token";
    CelCodePointEscapes "cel-code-point-escapes" (33, 0) "A string literal may not hold the escape of a surrogate";
    CelScientificSpacing "cel-scientific-spacing" (33, 0) "`format` prints `%e` with no spaces around the multiplication sign";
    CelLastIndexOfEmpty "cel-last-index-of-empty" (34, 0) "`lastIndexOf` in an empty string gives -1";
    CelNullFieldEquality "cel-null-field-equality" (34, 0) "An object with a null field can equal another";
    CelNoIntDuration "cel-no-int-duration" (37, 0) "`duration` of an integer no longer compiles";
    CelBacktickFields "cel-backtick-fields" (37, 0) "A field name or map key may be written in backticks";
    CelScopedNames "cel-scoped-names" (37, 0) "A comprehension variable hides qualified names, and a leading dot selects the global name";
    CelRangeLimit "cel-range-limit" (37, 0) "The size of `lists.range` must be from 0 to 1,000,000";
    CelTypeNameParameters "cel-type-name-parameters" (37, 0) "The types named `list`, `map` and `optional_type` have `dyn` parameters";
    CelEmptySubstringOffset "cel-empty-substring-offset" (37, 0) "`indexOf` and `lastIndexOf` of the empty string check their offset";
    CelOptionalOrOperand "cel-optional-or-operand" (37, 0) "`or` and `orValue` fail on a value that is not optional";
    CelOptionalContents "cel-optional-contents" (37, 0) "The contents of an optional keep their type and schema when it is read from a variable";
    CelListTypeOperations "cel-list-type-operations" (37, 0) "`==` and `+` on the lists of a resource use CEL values, and `==` notices duplicates";

    // CEL's costs
    CelFreePresenceTest "cel-free-presence-test" (29, 1) "`has()` costs no more than its operand";
    CelComprehensionSize "cel-comprehension-size" (30, 0) "A comprehension's result is estimated to be as large as its range";
    CelQuantityCost "cel-quantity-cost" (30, 0) "Parsing a quantity costs by its length";
    CelLibraryEqualityCost "cel-library-equality-cost" (32, 0) "`==` on URLs, quantities and addresses has a bounded cost";
    CelTrackedSizes "cel-tracked-sizes" (33, 0) "Costs follow sizes through variables, `dyn()`, optionals and the items of literals";
    CelIntOrStringSize "cel-int-or-string-size" (34, 0) "`maxLength` bounds the estimated size of an int-or-string";
    CelGlobalMatchesCost "cel-global-matches-cost" (37, 0) "`matches(text, pattern)` costs as much as `text.matches(pattern)`, no longer 1";
    CelAffixCost "cel-affix-cost" (37, 0) "At run time, `startsWith` and `endsWith` cost by their argument, not by their receiver";
    CelNameSize "cel-name-size" (37, 0) "`metadata.name` is estimated to have at most 253 characters, and `generateName` 252";

    // CRDs and custom resources
    GatedFieldsDropped "gated-fields-dropped" (29, 1) "`optionalOldSelf` is dropped while ratcheting is off";
    Ratcheting "ratcheting" (30, 0) "An update may keep a value that the schema no longer allows, and `optionalOldSelf` works";
    UntypedDefaults "untyped-default" (29, 8) until (30, 0), (30, 4) "A default is rejected if its schema has rules but no CEL type; earlier servers panic on it";
    FieldPathPerRule "field-path-per-rule" (30, 0) "A failed rule's `fieldPath` no longer leaks into the paths of later rules";
    SelectableFieldsKnown "selectable-fields-known" (30, 0) "A version may have `selectableFields`";
    SelectableFields "selectable-fields" (31, 0) "`selectableFields` are kept and validated";
    CaBundleChecked "ca-bundle-checked" (31, 0) "A conversion webhook's `caBundle` must be valid for a CRD to be established, and must remain valid";
    ClosedBranches "closed-branches" (31, 0) "`additionalProperties: false` is allowed inside `allOf`, `anyOf`, `oneOf` and `not`";
    TooLongInBytes "too-long-in-bytes" (32, 0) "A value that is too long `may not be more than N bytes`";
    StatusErrorPaths "status-error-paths" (31, 0) "The field of a schema error in a status update starts with `status`";
    StatusRatcheting "status-ratcheting" (33, 0) "A status update may keep a value that the schema no longer allows";
    FinalizerPathWarning "finalizer-path-warning" (32, 0) "The warning on a finalizer with a domain asks for a path";
    StoredVersionWording "stored-version-wording" (33, 0) "The error for a removed storage version explains migration";
    NullLabels "null-labels" (33, 0) "A null label or annotation no longer hides the others from validation";
    JsonValues "json-values" (34, 0) "Messages print values as JSON, not as Go syntax";
    ShortMessages "short-messages" (34, 0) "Messages no longer repeat the name of their field";
    PartialListKeys "partial-list-keys" (34, 0) "Apply accepts an item of a map list that has only some of its keys";
    FormatWarnings "format-warnings" (34, 0) "A format that is not enforced gets a warning";
    FormatWarningsForStrings "format-warnings-for-strings" (34, 1) "Format warnings apply only to strings";
    NameFormatsInDefaults "name-formats-in-defaults" (34, 0) "A default must match `k8s-short-name` and `k8s-long-name`";
    ExcessSelectableFields "excess-selectable-fields" (35, 0) "An update may keep more than eight `selectableFields`";
    ObservedGeneration "observed-generation" (35, 0) "A CRD's status has `observedGeneration`";
    NestedDecodingPaths "nested-decoding-paths" (35, 0) "The path in a decoding error continues under `items` and `additionalProperties`";
    RuleValues "rule-values" (35, 0) "A failed rule prints the scalar that it failed on, not the name of its type";
    NumberRanges "number-ranges" (36, 0) "Numbers and bounds must fit their type and format, and format warnings cover every type";
    StructuralDocs "structural-docs" (36, 0) "The root's `metadata` may not have `example` or `externalDocs`";
    PruneKeepsEmpty "prune-keeps-empty" (36, 0) until (36, 3) "Apply leaves `{}` or `[]`, not null, where it removes the last field or item";
    SetItemWarnings "set-item-warnings" (37, 0) "A set of objects or lists gets a warning";
    OwnerReferenceErrors "owner-reference-errors" (37, 0) "Errors in `ownerReferences` have an index, and they and errors in `managedFields` have new types";
    ApplyWipesDeletion "apply-wipes-deletion" (37, 0) "Apply ignores `deletionTimestamp` and its grace period when it creates an object";
    IntegerRounding "integer-rounding" (37, 0) "A number counts as an integer within a relative 1e-9 on either side of one, and no longer only above a positive one";
    TypedMetadata "typed-metadata" (37, 0) "A custom resource's metadata must have the types of `ObjectMeta` to be validated";
    CorruptObjectErrors "corrupt-object-errors" (37, 0) "A stored object that cannot be decoded is reported as corrupt";
    PatchDecodingWording "patch-decoding-wording" (37, 0) "Apply says `error decoding patch`, not `error decoding YAML`";
    UpdateKeepsManagers "update-keeps-managers" (37, 0) "An update that does not match the schema keeps the previous `managedFields`";
}
