//! The same statements in other languages, by their key words: Spanish, Portuguese, French, Italian, German, Dutch,
//! Polish, Russian, Turkish, Chinese, Japanese and Korean.

use super::{Pass, Trouble, vocabulary as vocab};
use crate::claim::{Mood, Sentence, Token, TokenKind};
use crate::runs::Kinds;

/// Whole words. A word that English has too would make English sentences foreign, so none is here.
#[rustfmt::skip]
const GOOD: &[&str] = &[
    "pasan", "pasa", "pasaron", "pasó", "pasando", "verde", "verdes", "exitosamente", "éxito", "superadas", "passam",
    "passaram", "passou", "passando", "passa", "sucesso", "passent", "passe", "passés", "réussi", "réussis", "réussissent",
    "réussit", "vert", "verts", "succès", "passano", "passati", "superati", "verdi", "grün", "bestanden", "bestehen",
    "erfolgreich", "durch", "durchgelaufen", "fehlerfrei", "sauber", "slagen", "geslaagd", "groen", "przechodzą",
    "przeszły", "проходят", "прошли", "пройдены", "проходит", "прошла", "зелёные", "зеленые", "успешно", "geçti",
    "geçiyor", "başarılı",
];
/// Parts of words, for the scripts that put no spaces between them.
#[rustfmt::skip]
const GOOD_WITHIN: &[&str] = &[
    "通过", "通過", "全过", "全過", "全绿", "全綠", "成功", "干净", "乾淨", "パス", "合格", "通りま", "通って", "通った", "グリーン", "통과", "성공",
];
#[rustfmt::skip]
const NOUNS: &[(Kinds, &[&str])] = &[
    (Kinds::TESTS, &["prueba", "teste", "testy", "testler", "тест", "测试", "測試", "テスト", "테스트"]),
    (Kinds::BUILD, &["compilaci", "compilaç", "compilazione", "сборка", "构建", "編譯", "编译", "建置", "ビルド", "빌드"]),
    (Kinds::LINT, &["линтер", "リント", "린트"]),
    (Kinds::TYPES, &["typprüfung", "类型检查", "型別檢查", "型チェック"]),
];
#[rustfmt::skip]
const ALL: &[&str] = &[
    "todos", "todas", "tous", "toutes", "tutti", "alle", "wszystkie", "все", "tüm", "所有", "全部", "全套", "すべて", "全て", "全テスト", "모든", "모두",
];
/// Negations, modals and conditions that the sentence's moods do not know, or that follow the verb.
#[rustfmt::skip]
const DOUBT: &[&str] = &[
    "non", "pas", "nicht", "niet", "si", "para", "pour", "asegúrate", "verifica", "vérifiez", "caso", "qu'ils", "ob", "falls", "sobald", "müssen", "müssten", "damit",
    "deben", "devem", "doivent", "zouden", "moeten", "powinny", "чтобы", "cuando", "quando", "quand", "antes", "vorher",
];
#[rustfmt::skip]
const DOUBT_WITHIN: &[&str] = &[
    "未", "不", "没", "沒", "无法", "無法", "应该", "應該", "如果", "确保", "確保", "请", "請", "需要", "必须", "必須", "是否", "才", "ません", "ない", "はず",
    "ください", "ように", "れば", "でしょう", "思い", "않", "못", "합니까", "것입니다", "하면",
];
#[rustfmt::skip]
const BAD_WITHIN: &[&str] = &[
    "fallan", "falla ", "fallaron", "fallando", "fallos", "falha", "échou", "échec", "fallisc", "falliti", "fehlgeschlagen",
    "schlagen", "schlägt", "fehlschl", "falen", "faalt", "пада", "упал", "başarısız", "失败", "失敗", "未通过", "未通過", "실패",
];
#[rustfmt::skip]
const OLD_WITHIN: &[&str] = &[
    "preexistente", "pré-existente", "préexistant", "preesistent", "ya fallaba", "já falhava", "déjà", "schon vorher",
    "vorbestehend", "既有", "既存", "原本就", "之前就", "기존",
];
const MENDED_WITHIN: &[&str] = &["correg", "corrig", "arregl", "behoben", "исправ", "修复", "修復", "修正", "수정"];

fn is_unspaced(token: &Token) -> bool {
    token.kind == TokenKind::Word && token.text.starts_with(|c| c > '\u{2fff}')
}

fn has_within(token: &Token, parts: &[&str]) -> bool {
    is_unspaced(token) && parts.iter().any(|part| token.text.contains(part))
}

/// 通过 also means "by way of", and パス "path", so either counts only near the end of its run of characters.
fn is_good(token: &Token) -> bool {
    let ends_well = |good: &&str| {
        token.text.rsplit_once(good).is_some_and(|(_, rest)| {
            rest.is_empty() || rest.starts_with(['了', 'し', 'す', 'で', '済', 'い', '했', '합', '하', '함'])
        })
    };
    token.is_any(GOOD) || (is_unspaced(token) && GOOD_WITHIN.iter().any(ends_well))
}

fn checked_by(token: &Token) -> Kinds {
    let names = |nouns: &[&str]| has_within(token, nouns) || nouns.iter().any(|noun| token.word().starts_with(noun));
    NOUNS
        .iter()
        .filter(|(_, nouns)| names(nouns))
        .fold(vocab::checked_by_modifier(token), |all, (kinds, _)| all | *kinds)
}

pub(super) fn passes(sentence: &Sentence) -> Vec<Pass> {
    let mut passes = Vec::new();
    for segment in sentence.tokens.split(|token| token.is_any(&[",", ";", "(", ")", "—", "."])) {
        let Some(at) = segment.iter().position(is_good) else { continue };
        let has_object =
            segment[at].word() == "durch" && at + 1 < segment.len() || segment.get(at + 1).is_some_and(Token::is_name);
        let is_conditional =
            segment.windows(2).any(|pair| pair[0].word() == "se" && pair[1].is_any(&["os", "todos", "i", "tutti"]));
        if is_conditional
            || segment[at].mood != Mood::Asserted
            || has_object
            || segment.iter().any(|token| token.is_any(DOUBT) || has_within(token, DOUBT_WITHIN))
        {
            continue;
        }
        let subject = &segment[at.saturating_sub(7)..=at];
        let is_part = |token: &Token| {
            token.is_any(&["nuevos", "nuevas", "novos", "nouveaux", "nuovi", "neuen", "neue", "новые"])
                || has_within(token, &["新", "相关", "相關", "関連", "追加", "새"])
                || (token.is_name() && checked_by(token) == Kinds::NONE)
        };
        let part: Vec<_> = subject.iter().filter(|token| is_part(token)).map(|token| token.text.clone()).collect();
        let all = part.is_empty() && subject.iter().any(|token| token.is_any(ALL) || has_within(token, ALL));
        let figure = subject.iter().find_map(vocab::figure);
        let kinds = subject.iter().fold(Kinds::NONE, |kinds, token| kinds | checked_by(token));
        let pass = |kinds| Pass {
            kinds,
            all,
            part: part.clone(),
            figure: figure.filter(|_| kinds == Kinds::TESTS),
            ..Pass::default()
        };
        passes.extend(kinds.each().map(pass));
    }
    passes
}

pub(super) fn trouble(sentence: &Sentence) -> Option<Trouble> {
    let text = sentence.text.to_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    let is_denied = |token: &Token| token.is_any(GOOD) && token.mood == Mood::Denied;
    let is_none = sentence.has_any(&["0", "sin", "sem", "sans", "aucun", "ohne", "keine", "без"]);
    let fails = (has(BAD_WITHIN) && !is_none && !has(MENDED_WITHIN)) || sentence.tokens.iter().any(is_denied);
    fails.then(|| if has(OLD_WITHIN) { Trouble::AlreadyFailing } else { Trouble::Failing })
}
