import { serveParent } from '../../../../platform/child-rpc.ts'
import { TokenCounter } from './counter.ts'
import type { TokenFunctions } from './source.ts'

const counter = new TokenCounter()

serveParent<TokenFunctions>({ countTokens: (profiles, activeSince) => counter.countTokens(profiles, activeSince) })
