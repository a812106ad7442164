"""All that follows an answer: holds, clearing, disputes, pricing and the ledger."""
