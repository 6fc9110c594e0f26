"""Each method's command, by its name."""

from pcareport.methods.pca.command import pca
from pcareport.methods.ranking.command import index
from pcareport.methods.regression.command import pcr
from pcareport.methods.tensor.command import tensor
from pcareport.methods.typology.command import typology

ANALYSES = {str(each.name): each for each in (pca, pcr, index, typology, tensor)}
