from wordorder.util.files import read_lines


def test_unlinked_words_go_to_null_which_is_not_the_word_null(train):
    pairs = [(["a", "NULL"], ["x", "y"], [(0, 0), (0, 0), (1, 0)]), (["a"], ["x"], [])]
    assert set(read_lines(train(pairs, pairs).forward)) == {
        "x a 0.5000000",
        "NULL a 0.5000000",
        "x &#78;ULL 1.0000000",
        "x NULL 0.5000000",
        "y NULL 0.5000000",
    }


def test_tables_equal_those_of_moses(reference, moses):
    source, target = reference.direction.split("-")
    for ours, name in [
        (reference.backward, f"lex.{source}-given-{target}.gz"),
        (reference.forward, f"lex.{target}-given-{source}.gz"),
    ]:
        assert sorted(read_lines(ours)) == sorted(read_lines(moses / "smt" / name))
