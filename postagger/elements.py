"""The elements of marked-up text: which lie inside a sentence, and where each stands."""

from dataclasses import dataclass

# By their names in TEI, DocBook, JATS, HTML and vertical files, in lower case.
INLINE = frozenset(
    """
    a abbr acronym add addname am anchor app b bdi bdo big bold c cb choice cite citation code corr
    damage data date del dfn distinct em emph emphasis ex expan ext-link font foreign forename fw g
    gap geogname gloss hi i img ins italic kbd l lb lem link literal mark measure mentioned
    milestone mw mwe name ne nobr np num orgname orig pb pc persname phr placename ptr q rdg
    ref reg rolename rs ruby said samp sc seg sic small socalled span strike strong sub sup supplied
    surname term time tt ulink unclear underline var vp w wbr xref
    """.split()  # noqa: SIM905 (a list would take a page)
)
# HTML's elements that stand apart from the text around them.
BLOCKS = frozenset(
    """
    address article aside blockquote body button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p
    pre section summary table td textarea th title tr ul
    """.split()  # noqa: SIM905
)


@dataclass(slots=True)
class Element:
    name: str
    attributes: dict[str, str]
    is_inline: bool


@dataclass(slots=True)
class Mark:
    """The start or the end of an element, and its offset in the text without markup."""

    offset: int
    element: Element
    opens: bool
