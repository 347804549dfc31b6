"""Devenu `atelier.originaux.reference`."""

from atelier.originaux.reference import Reference, reference
