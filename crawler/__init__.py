"""The Scrapy project that collects fonts and their tags from 1001 Fonts."""
