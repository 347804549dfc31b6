"""Ce qu'un outil, ou un modèle, peut savoir du service qui l'appelle."""

from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlalchemy.ext.asyncio import AsyncEngine

# Pendant un tour du service, sa base : un outil peut y avoir ses tables. Ailleurs, `None`.
BASE_DU_SERVICE: "ContextVar[AsyncEngine | None]" = ContextVar("base_du_service", default=None)
