"""The two source papers, reproduced by the product: `qizhongjixie papers`."""
