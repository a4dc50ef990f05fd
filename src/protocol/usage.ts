import { z } from 'zod'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

/** One window of a subscription's quota, as last seen. Timestamps are epoch milliseconds. */
export interface QuotaUsage {
  /** `five_hour`, `seven_day`, or the agent's own name for any other window. */
  window: string
  /** From 0 to 100. */
  percent: number
  /** Null if the agent did not report it. */
  resetsAt: number | null
  measuredAt: number
  /** The agent's config directory, if several are connected. Each may have its own subscription. */
  profile?: string
}

/** The four counts are disjoint: `input` excludes cached tokens. */
export interface TokenCounts {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

/** The tokens that one session used on one day. */
export interface TokenUsage extends TokenCounts {
  sessionId: string
  /** The local date, as `YYYY-MM-DD`. */
  date: string
}

export interface AgentQuota extends QuotaUsage {
  /** A key of the agent registry. */
  agent: string
  agentName: string
}

export interface DailyTokens extends TokenCounts {
  date: string
}

export const usageService = {
  name: 'usage',
  state: declareType<{ quota: AgentQuota[] }>(),
  events: declareType<{ tokensChanged: null }>(),
  commands: {
    /** Returns the tokens of every agent for each of the last seven days, newest first. */
    listDailyTokens: { input: emptyInputSchema, output: declareType<DailyTokens[]>() },
    /** For a session on this computer. Returns undefined if it has used none, or its agent does not record them. */
    getSessionTokens: {
      input: z.object({ agent: z.string().max(64), id: z.string().max(200) }),
      output: declareType<TokenCounts | undefined>(),
    },
  },
} as const satisfies ServiceDefinition
