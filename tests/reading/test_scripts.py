import json
import random

import pymupdf
import pytest
from click.testing import CliRunner
from rapidfuzz.distance import Levenshtein

import pageloom
from pageloom.cli.main import main
from pageloom.reading.builtin.ocr.engine import Character
from pageloom.reading.builtin.ocr.voting import text_of, voted
from pageloom.reading.builtin.ocr.word_lists import is_listed, respelt
from pageloom.scripts import SCRIPTS, scripts_of
from printing import PROSE, findings, grid, read, scanned, tables, texts, typeset

TOP = (0, 60, 595, 300)
SENTENCES = {
    "ru": "Настоящий договор заключен между сторонами и вступает в силу с момента его подписания.",
    "uk": "Цей договір укладено між сторонами, і він набирає чинності з моменту його підписання.",
    "el": "Η παρούσα σύμβαση ισχύει από την ημέρα της υπογραφής της και για ένα έτος.",
    "ar": "يسري هذا العقد من تاريخ توقيعه من الطرفين ويستمر لمدة سنة واحدة.",
    "he": "הסכם זה ייכנס לתוקף ביום חתימתו על ידי שני הצדדים למשך שנה אחת.",
    "ko": "이 계약은 양 당사자가 서명한 날부터 효력이 발생하며 일 년 동안 유효합니다.",
    "th": "สัญญานี้มีผลบังคับใช้นับจากวันลงนาม และมีกำหนดระยะเวลาสองปี",
    "hi": "यह अनुबंध दोनों पक्षों के हस्ताक्षर की तारीख से एक वर्ष तक लागू रहेगा।",
    "vi": "Hợp đồng này có hiệu lực kể từ ngày được hai bên ký kết và thực hiện đầy đủ.",
}
RUSSIAN = SCRIPTS[0]


def scan_of(html, angle=0.0):
    return scanned(typeset(html, css="body {font-size: 13pt}"), angle, TOP)


def paragraph(language, text):
    return f"<p dir='{'rtl' if language in ('ar', 'he') else 'ltr'}'>{text}</p>"


def errors(found, stated):
    return Levenshtein.distance("".join(found.split()), "".join(stated.split()))


@pytest.mark.parametrize("language", SENTENCES)
def test_script_is_detected_beside_latin_and_keeps_its_numbers(tmp_path, language):
    stated = f"{SENTENCES[language]} 4815.60 {SENTENCES[language]}"
    document = read(scan_of(f"<p>{PROSE}</p>{paragraph(language, stated)}"), tmp_path)
    found = " ".join(texts(document))
    assert found.startswith(PROSE)
    assert errors(found.removeprefix(PROSE), stated) <= 3
    assert "4815.60" in found.split()
    assert "unreadable_text" not in findings(document)


@pytest.mark.parametrize(("language", "angle"), [("ru", 180), ("ar", 180), ("he", 90), ("ko", 180)])
def test_turned_page_in_another_script(tmp_path, language, angle):
    stated = " ".join([SENTENCES[language]] * 4)
    document = read(scan_of(paragraph(language, stated), angle), tmp_path)
    assert errors(" ".join(texts(document)), stated) <= 6


def test_latin_words_stay_latin_among_their_look_alikes(tmp_path):
    stated = "Счет от компании Microsoft на сумму 1250 EUR отправьте на info@example.com до конца месяца."
    assert texts(read(scan_of(f"<p>{stated}</p><p>{SENTENCES['ru']}</p>"), tmp_path))[0].startswith(stated)


def test_thousands_stay_digits_and_a_company_stays_letters(tmp_path):
    stated = "Поставщик ООО «Ромашка» получил по договору 25 000 рублей за первый месяц работы."
    assert texts(read(scan_of(f"<p>{stated}</p><p>{SENTENCES['ru']}</p>"), tmp_path))[0].startswith(stated)


def test_two_scripts_on_one_page(tmp_path):
    stated = [" ".join([SENTENCES[language]] * 3) for language in ("he", "ru")]
    document = read(scan_of(paragraph("he", stated[0]) + paragraph("ru", stated[1])), tmp_path)
    assert errors(" ".join(texts(document)), " ".join(stated)) <= 6


def test_table_in_another_script(tmp_path):
    rows = [["Товар", "Количество", "Сумма"], ["Бумага", "12", "3600,00"], ["Конверты", "40", "820,50"]]
    html = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    style = (
        "<style>td {border: 1px solid; padding: 4pt 30pt 4pt 6pt} table {border-collapse: collapse}</style>"
    )
    document = read(scan_of(f"{style}<p>{SENTENCES['ru']}</p><table>{html}</table>"), tmp_path)
    assert [grid(table) for table in tables(document)] == [rows]


@pytest.mark.parametrize(("language", "word"), [("ru", "договор"), ("he", "הצדדים"), ("ko", "계약은")])
def test_searchable_copy_has_the_words(tmp_path, language, word):
    document = read(scan_of(paragraph(language, " ".join([SENTENCES[language]] * 2))), tmp_path)
    pageloom.save(document, tmp_path / "out", ["pdf"])
    assert word in pymupdf.open(tmp_path / "out" / "test.pdf")[0].get_text()


def test_named_languages_settle_what_is_too_short_to_detect(tmp_path):
    scan_of("<p>МОСКВА</p>").save(path := tmp_path / "city.pdf")
    arguments = ["convert", str(path), "-o", str(tmp_path / "out"), "--to", "json"]

    def converted(*more):
        assert CliRunner().invoke(main, [*arguments, *more]).exit_code == 0
        return json.loads((tmp_path / "out" / "city.json").read_text("utf-8"))

    assert "МОСКВА" not in str(converted())
    assert "МОСКВА" in str(converted("--languages", "ru,en", "--overwrite"))


def test_naming_only_latin_languages_turns_detection_off(tmp_path):
    document = read(
        scan_of(f"<p>{SENTENCES['ru'] * 2}</p>"), tmp_path, models=pageloom.Models(languages="en")
    )
    assert "unreadable_text" in findings(document)


def test_languages_as_people_type_them():
    assert scripts_of("RU + en-GB") == scripts_of("ru,en") == (RUSSIAN,)
    assert scripts_of("") is scripts_of("auto") is None
    assert [script.name for script in scripts_of("ru uk")] == ["cyrillic"]
    with pytest.raises(pageloom.UsageError, match="'russian' is not the code"):
        pageloom.Models(languages="russian")


def characters(text, confidence=0.9):
    return [Character(letter, index / len(text), confidence) for index, letter in enumerate(text)]


def test_vote_follows_the_majority_of_those_who_know_the_letter():
    knows_all, knows_ascii = (lambda _: True), str.isascii
    assert text_of(voted(characters("cart"), [(characters("cat"), knows_all)] * 2)) == "cat"
    assert text_of(voted(characters("cat"), [(characters("cart"), knows_all)] * 2)) == "cart"
    assert text_of(voted(characters("café"), [(characters("cafe"), knows_ascii)] * 2)) == "café"


def test_word_list_chooses_only_between_what_was_seen():
    word = characters("догавор")
    assert text_of(respelt(word, RUSSIAN)) == "догавор"
    word[3] = word[3]._replace(rivals=(("о", 0.1),))
    assert text_of(respelt(word, RUSSIAN)) == "договор"


def test_word_list_passes_little_nonsense():
    rng = random.Random(1)
    made_up = ("".join(rng.choices("абвгдежзиклмнопрстуфхцчшщ", k=9)) for _ in range(2000))
    assert sum(is_listed(word, RUSSIAN) for word in made_up) < 10
