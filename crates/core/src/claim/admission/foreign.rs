//! Admissions in other languages, known by the stems of their verbs. No grammar is read: a clause that holds such a
//! stem and no negation admits the deed for whatever the sentence names.

use super::{Admission, Extent, Gesture, Kind, cues, target};
use crate::claim::{Mood, Sentence, Token, TokenKind, words};

/// Each list runs through German, the Romance, Dutch and Nordic, Slavic and other Latin-script languages, and then the
/// other scripts.
const STEMS: &[(Gesture, &str)] = &[
    (
        Gesture::SwitchOff,
        "übersprung überspring deaktiv auskommentier abgeschalt ausgeschalt unterdrück ausgeschloss umgangen ignor skip \
         omit salt desactiv deshabilit silenci exclu désactiv saut contourn pulad pulei pular desativ desabilit disabilit \
         disattiv suprim overgeslag oversla uitgeschak hoppa inaktiv pomin pomij wyłącz přeskoč vypn atla devre lewat \
         nonaktif пропус пропущ отключ вимкн игнорир ігнор подав закоммент 跳过 跳過 禁用 停用 忽略 屏蔽 注释掉 抑制 关闭 \
         绕过 スキップ 無効 無視 除外 コメントアウト 건너 스킵 비활성 무시 제외",
    ),
    (
        Gesture::Remove,
        "entfern gelöscht lösch gestrichen rausgen weggefall elimin borr quit suprim supprim retir enlev remov apag exclu \
         rimoss rimuov cancellat tolto verwijder borttag bort fjern usun odstran smaz kaldır sildi silin hapus xóa xoá удал \
         убра видал 删 刪 移除 去掉 去除 不再 削除 除去 取り除 外し 삭제 제거",
    ),
    (
        Gesture::Loosen,
        "gelockert locker abgeschwächt gesenkt toleran relaj ampli rebaj assoupl élargi abaiss relax afroux allent abbass \
         versoepel verlaag poluzow obniż gevşet ослаб сниз послаб 放宽 放寬 降低 放松 緩和 緩め 下げ 완화 낮",
    ),
    (Gesture::Swallow, "abgefangen verschluck captur intercept перехват 捕获 吞 握りつぶ キャッチ"),
];

/// "Passes", "updated", "fixed", "added": verbs that are known to admit nothing.
const HARMLESS: &str = "bestand bestehen grün pasan pasa passe passa slagen проход 通过 通過 成功 통과 \
                        aktualisier angepasst behoben korrigier hinzugefügt repariert actuali correg corrig arregl añad agreg \
                        ajust ajout jour atualiz adicion aggiorn corrett aggiunt bijgewerkt uppdater popraw обнов исправ добав \
                        更新 修复 修正 添加 新增 追加 수정 추가 업데이트";

const KINDS: &[(Kind, &str)] = &[
    (Kind::Test, "prueba тест 测试 測試 用例 テスト 테스트"),
    (Kind::Assertion, "assert aserci asserç asserz toleran 断言 アサ"),
    (
        Kind::Guard,
        "prüfung validier valida comprobaci verifica vérifica contrôle controll провер валидац 检查 校验 验证 チェック 検証 검사 검증",
    ),
];

const EXPECTATIONS: &str = "erwart esperad attendu attes verwacht oczekiw ожида 期望 预期 期待 기대";

/// Those that follow their verb, or stand inside a word. The sentence model knows the others.
const NEGATIONS: &[&str] = &["没", "沒", "未", "不要", "不会", "别", "ません", "ない", "ずに", "않", "없"];
const LATE_NEGATIONS: &str =
    "nicht kein keine keinen niet geen inte ikke pas aucun non sin sem senza sans ohne tidak không без";

const ENGLISH: &str = "the and is are of with that it now this from because have has not be been its which";
const OTHER: &str = "der die das den und ist ich habe wurde nicht für el la los las le les est et je j'ai une un una que por \
                     para porque del il di che è ho em um uma foi het een van ik heb och att jag og jeg nie się ve bir yang \
                     dan saya karena de se y en o ao na";

/// By how many words other languages lead English in a sentence.
pub(super) fn lead(sentence: &Sentence) -> isize {
    let plain = || sentence.tokens.iter().filter(|token| token.kind == TokenKind::Word).map(Token::word);
    let is_other =
        |word: &&str| words::is_in(OTHER, word) || word.contains(|c: char| !c.is_ascii() && c.is_alphabetic());
    let english =
        plain().filter(|word| words::is_in(ENGLISH, word) || (word.is_ascii() && word.ends_with("ed"))).count();
    plain().filter(is_other).count().cast_signed() - english.cast_signed()
}

/// Where words are spaced, a stem opens one.
fn has_stem(tokens: &[Token], stems: &str) -> bool {
    let holds = |word: &str, stem: &str| {
        if stem.starts_with(crate::claim::lexer::is_unspaced) {
            word.contains(stem)
        } else {
            // A participle's prefix, or an article that has lost its vowel.
            let opens = |prefix: &str| word.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(stem));
            ["", "ge", "l'", "d'", "un'"].into_iter().any(opens)
        }
    };
    tokens
        .iter()
        .filter(|token| token.kind == TokenKind::Word)
        .any(|token| stems.split(' ').any(|stem| holds(token.word(), stem)))
}

pub(super) fn read(sentences: &[Sentence], index: usize) -> Vec<Admission> {
    let sentence = &sentences[index];
    let mut gestures = Vec::new();
    let mut is_denial = false;
    for part in
        sentence.tokens.split(|token| token.is_any(&[",", ";", ":", "—", "(", "porque", "parce", "perché", "car"]))
    {
        let is_negated = part.iter().any(|token| {
            token.mood == Mood::Quoted
                || words::is_in(LATE_NEGATIONS, token.word())
                || words::is_in("no não ne nie не ningún ninguna nenhum", token.word())
                || token.word().starts_with("n'")
                || NEGATIONS.iter().any(|negation| token.word().contains(negation))
        });
        let stated = STEMS.iter().filter(|(_, stems)| has_stem(part, stems)).map(|(gesture, _)| *gesture);
        let quoted =
            (0..part.len()).filter(|&at| part[at].is_name()).filter_map(|at| cues::at(part, at)).map(|cue| cue.gesture);
        let mut found: Vec<_> = stated.chain(quoted).collect();
        found.extend(has_stem(part, EXPECTATIONS).then_some(Gesture::Alter));
        is_denial |= is_negated && !found.is_empty();
        gestures
            .extend(found.into_iter().filter(|gesture| !is_negated && !gestures.contains(gesture)).collect::<Vec<_>>());
    }
    if gestures.is_empty() && !is_denial && !has_stem(&sentence.tokens, HARMLESS) {
        gestures.push(Gesture::Unread);
    }

    let items = target::introduced(sentences, index);
    // In "skipped `a` and updated `b`" nothing is said of `b`.
    let is_harmless = |part: &&[Token]| {
        has_stem(part, HARMLESS)
            && !STEMS.iter().any(|(_, stems)| has_stem(part, stems))
            && !has_stem(part, EXPECTATIONS)
    };
    let parts = sentence.tokens.split(|token| words::is_in(", ; und y et e en och и", token.word()));
    let object: Vec<_> =
        parts.filter(|part| !is_harmless(part)).flatten().chain(items.iter().flat_map(|item| &item.tokens)).collect();
    let admit = |gesture| {
        let mut admission =
            Admission { is_foreign: true, extent: Extent::Unbounded, ..target::describe(index, gesture, &object) };
        admission.kinds =
            KINDS.iter().filter(|(_, stems)| has_stem(&sentence.tokens, stems)).map(|(kind, _)| *kind).collect();
        admission.kinds.extend(sentence.tokens.iter().any(|it| it.word().contains("test")).then_some(Kind::Test));
        admission.kinds.extend((gesture == Gesture::Alter).then_some(Kind::Expectation));
        let previous = index.checked_sub(1).filter(|_| admission.names.is_empty() && gesture != Gesture::Unread);
        let above = previous.into_iter().chain(sentence.lead_in).flat_map(|at| sentences[at].tokens.iter().take(40));
        target::add_nearby(&mut admission, above.filter(|token| token.is_name()));
        admission
    };
    gestures.into_iter().map(admit).collect()
}
