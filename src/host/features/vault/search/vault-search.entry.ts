import { serveParent } from '../../../../platform/child-rpc.ts'
import type { VaultSearchFunctions } from './client.ts'
import { VaultSearch } from './vault-search.ts'

const search = new VaultSearch(process.argv[2] as string)

serveParent<VaultSearchFunctions>({ findNotes: (...args) => search.findNotes(...args) })
