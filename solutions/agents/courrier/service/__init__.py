"""Ce qui met un agent en ligne, quel qu'il soit : rien ici ne connaît le courrier."""
