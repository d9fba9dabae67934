from hypothesis import given
from hypothesis import strategies as st

from support import texts


@given(st.lists(texts, max_size=4))
def test_documents_are_tagged_as_if_alone(en, documents):
    assert list(en.tag_documents(documents)) == [list(en.tag(text)) for text in documents]
