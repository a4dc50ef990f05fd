// The host for commands that run while the pet is not running. It is a separate process, so it can outlive any one
// command.
import { enableCompileCache } from 'node:module'

// The cache applies only to modules that are loaded after this call.
enableCompileCache()
void import('./launch/temporary-host.ts').then(({ runTemporaryHost }) => runTemporaryHost()).then(() => process.exit())
