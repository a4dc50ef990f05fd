import { serveParent } from '../../platform/child-rpc.ts'
import type { IndexerCallbacks, IndexerFunctions } from './indexer-process.ts'
import { InlineIndexer } from './inline-indexer.ts'

const indexer = new InlineIndexer()

const parent = serveParent<IndexerFunctions, IndexerCallbacks>({
  runJob: (job) => indexer.run(job, (progress) => void parent.reportProgress.asEvent(progress)),
})
