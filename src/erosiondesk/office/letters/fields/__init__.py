"""The merge fields: the facts that a letter's wording can name, such as {{ site }}."""
