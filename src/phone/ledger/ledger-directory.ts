import { join } from 'node:path'

export const getLedgerDirectory = (home: string): string => join(home, 'phone', 'ledger')
