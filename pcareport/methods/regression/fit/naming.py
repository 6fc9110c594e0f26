"""The user's names, for a number of components that the user could not know in advance."""

from dataclasses import replace

from pcareport.core.concepts import match_concepts
from pcareport.core.naming import require_position
from pcareport.core.study import Study


def named_study(whole: Study, kept: int) -> tuple[Study, dict[int, str]]:
    """The study of the kept components, and the names that belong to dropped ones."""
    options, rank = whole.options, whole.decomposition.rank
    keep = kept if options.keep == "cv" else options.keep
    study = replace(whole, options=replace(options, keep=keep, names=None))
    concepts, dropped = dict(options.concepts or {}), {}
    if homeless := {each.name: concepts[each.name] for each in study.matches if each.mismatch}:
        for match in match_concepts(homeless, study.variables, study.unrotated(rank)):
            if match.component >= kept and not match.mismatch:
                dropped[match.component] = match.name
                del concepts[match.name]
    names = {}
    for asked, name in (options.names or {}).items():
        if (index := require_position(asked, rank)) < kept:
            names[asked] = name
        else:
            dropped[index] = name
    options = replace(options, keep=keep, names=names, concepts=concepts)
    return replace(whole, options=options), dict(sorted(dropped.items()))
