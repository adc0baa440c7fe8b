"""Renderers of the workflows' JSON documents."""
