//! Go's Unicode tables, derived from those of `regex-syntax` and restricted to Go's Unicode version.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

/// Every character that Unicode 15.0 assigns.
static ASSIGNED: LazyLock<ClassUnicode> = LazyLock::new(|| parse_class(r"[\p{Age=15.0}--\p{gc=Cn}]"));
static PRINTABLE: LazyLock<ClassUnicode> = LazyLock::new(|| parse_assigned_class(r"[\pL\pM\pN\pP\pS]"));
static LETTERS: LazyLock<ClassUnicode> = LazyLock::new(|| parse_assigned_class(r"\pL"));
static SYMBOLS: LazyLock<ClassUnicode> = LazyLock::new(|| parse_assigned_class(r"\pS"));

/// The highest code point that has a case mapping.
const LAST_CASED: char = '\u{1e943}';

/// Each general category, with the aliases that newer Go toolchains accept.
const CATEGORIES: &str = "C:Other Cc:Control:Cntrl Cf:Format Cn:Unassigned Co:Privateuse Cs:Surrogate L:Letter \
    Lc:Casedletter Ll:Lowercaseletter Lm:Modifierletter Lo:Otherletter Lt:Titlecaseletter Lu:Uppercaseletter \
    M:Mark:Combiningmark Mc:Spacingmark Me:Enclosingmark Mn:Nonspacingmark N:Number Nd:Decimalnumber:Digit \
    Nl:Letternumber No:Othernumber P:Punctuation:Punct Pc:Connectorpunctuation Pd:Dashpunctuation \
    Pe:Closepunctuation Pf:Finalpunctuation Pi:Initialpunctuation Po:Otherpunctuation Ps:Openpunctuation S:Symbol \
    Sc:Currencysymbol Sk:Modifiersymbol Sm:Mathsymbol So:Othersymbol Z:Separator Zl:Lineseparator \
    Zp:Paragraphseparator Zs:Spaceseparator";

const SCRIPTS: &str = "Adlam Ahom Anatolian_Hieroglyphs Arabic Armenian Avestan Balinese Bamum Bassa_Vah Batak \
    Bengali Bhaiksuki Bopomofo Brahmi Braille Buginese Buhid Canadian_Aboriginal Carian Caucasian_Albanian Chakma \
    Cham Cherokee Chorasmian Common Coptic Cuneiform Cypriot Cypro_Minoan Cyrillic Deseret Devanagari Dives_Akuru \
    Dogra Duployan Egyptian_Hieroglyphs Elbasan Elymaic Ethiopic Georgian Glagolitic Gothic Grantha Greek Gujarati \
    Gunjala_Gondi Gurmukhi Han Hangul Hanifi_Rohingya Hanunoo Hatran Hebrew Hiragana Imperial_Aramaic Inherited \
    Inscriptional_Pahlavi Inscriptional_Parthian Javanese Kaithi Kannada Katakana Kawi Kayah_Li Kharoshthi \
    Khitan_Small_Script Khmer Khojki Khudawadi Lao Latin Lepcha Limbu Linear_A Linear_B Lisu Lycian Lydian Mahajani \
    Makasar Malayalam Mandaic Manichaean Marchen Masaram_Gondi Medefaidrin Meetei_Mayek Mende_Kikakui \
    Meroitic_Cursive Meroitic_Hieroglyphs Miao Modi Mongolian Mro Multani Myanmar Nabataean Nag_Mundari Nandinagari \
    New_Tai_Lue Newa Nko Nushu Nyiakeng_Puachue_Hmong Ogham Ol_Chiki Old_Hungarian Old_Italic Old_North_Arabian \
    Old_Permic Old_Persian Old_Sogdian Old_South_Arabian Old_Turkic Old_Uyghur Oriya Osage Osmanya Pahawh_Hmong \
    Palmyrene Pau_Cin_Hau Phags_Pa Phoenician Psalter_Pahlavi Rejang Runic Samaritan Saurashtra Sharada Shavian \
    Siddham SignWriting Sinhala Sogdian Sora_Sompeng Soyombo Sundanese Syloti_Nagri Syriac Tagalog Tagbanwa Tai_Le \
    Tai_Tham Tai_Viet Takri Tamil Tangsa Tangut Telugu Thaana Thai Tibetan Tifinagh Tirhuta Toto Ugaritic Vai \
    Vithkuqi Wancho Warang_Citi Yezidi Yi Zanabazar_Square";

/// The categories and scripts that case folding extends.
const CASE_FOLDED_CLASSES: [&str; 9] = ["L", "Ll", "Lt", "Lu", "M", "Mn", "Common", "Greek", "Inherited"];

fn parse_class(pattern: &str) -> ClassUnicode {
    match regex_syntax::parse(pattern).map(regex_syntax::hir::Hir::into_kind) {
        Ok(HirKind::Class(Class::Unicode(class))) => class,
        Ok(HirKind::Literal(literal)) => {
            ClassUnicode::new(String::from_utf8_lossy(&literal.0).chars().map(|c| ClassUnicodeRange::new(c, c)))
        }
        // Surrogates, which cannot occur in a string.
        _ => ClassUnicode::empty(),
    }
}

fn parse_assigned_class(pattern: &str) -> ClassUnicode {
    let mut class = parse_class(pattern);
    class.intersect(&ASSIGNED);
    class
}

fn contains_char(class: &ClassUnicode, c: char) -> bool {
    class.ranges().get(class.ranges().partition_point(|range| range.end() < c)).is_some_and(|range| range.start() <= c)
}

/// `unicode.IsPrint`.
pub fn is_print(c: char) -> bool {
    if c.is_ascii() { !c.is_ascii_control() } else { contains_char(&PRINTABLE, c) }
}

pub(crate) fn is_letter(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphabetic() } else { contains_char(&LETTERS, c) }
}

pub(crate) fn is_symbol(c: char) -> bool {
    if c.is_ascii() { "$+<=>^`|~".contains(c) } else { contains_char(&SYMBOLS, c) }
}

/// Adds the other cases of every character in `class`.
pub(super) fn fold_case(class: &mut ClassUnicode) {
    let mut cased = ClassUnicode::new([ClassUnicodeRange::new('A', LAST_CASED)]);
    cased.intersect(class);
    if cased.is_ascii() {
        cased.case_fold_simple();
    } else {
        cased.intersect(&ASSIGNED);
        cased.case_fold_simple();
        cased.intersect(&ASSIGNED);
    }
    class.union(&cased);
}

/// Returns the class for `\p{name}`. `has_aliases` is called only if its result matters.
pub(super) fn lookup_class(name: &str, ignore_case: bool, has_aliases: impl Fn() -> bool) -> Option<ClassUnicode> {
    let canonical_name = canonicalize_name(name);
    let requires_aliases = matches!(name, "Cn" | "Lc" | "Ascii" | "Assigned");
    let is_always_known =
        name == canonical_name && !requires_aliases && (name.len() <= 2 || name == "Any" || is_script(name));
    let use_aliases = if is_always_known && name != "C" { false } else { has_aliases() };
    let name = if use_aliases { &canonical_name } else { name };
    let category = CATEGORIES.split(' ').find_map(|names| {
        let mut known_names =
            names.split(':').take(if use_aliases { usize::MAX } else { usize::from(!requires_aliases) });
        known_names.any(|known_name| known_name == name).then(|| names.split(':').next())?
    });
    let mut class = match category.unwrap_or(name) {
        "Any" => parse_class(r"\p{Any}"),
        "Ascii" if use_aliases => parse_class(if ignore_case { r"(?i)\p{ASCII}" } else { r"\p{ASCII}" }),
        "Assigned" if use_aliases => ASSIGNED.clone(),
        name @ ("C" | "Cn") if use_aliases => {
            let mut class = ASSIGNED.clone();
            class.negate();
            class.union(&parse_class(&format!(r"\p{{gc={name}}}")));
            class
        }
        name if category.is_some() => parse_assigned_class(&format!(r"\p{{gc={name}}}")),
        name if is_script(name) => parse_assigned_class(&format!(r"\p{{sc={name}}}")),
        _ => return None,
    };
    if ignore_case && CASE_FOLDED_CLASSES.contains(&category.unwrap_or(name)) {
        fold_case(&mut class);
    }
    Some(class)
}

fn is_script(name: &str) -> bool {
    SCRIPTS.split(' ').any(|script| script == name)
}

/// Go's `canonicalName`. Toolchains with aliases apply it to scripts too, so names with an underscore are not found.
fn canonicalize_name(name: &str) -> String {
    let letters = name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).enumerate();
    letters.map(|(index, c)| if index == 0 { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }).collect()
}
