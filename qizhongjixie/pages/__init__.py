"""What all pages share: the menu, forms, filters, paging and numbers."""
