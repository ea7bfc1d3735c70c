# Two pieces a side. The rulebook's seven make a large game, which needs about 16 GB.
kind: python
title: The Royal Game of Ur
file: ur.py
