import { describeRequest } from '../../src/host/core/permissions/describe.ts'
import { type ClaudeToolCall, toPermissionRequest } from '../../src/session/agents/claude/permissions.ts'

/** Returns the prompt that the broker builds for a Claude Code tool call. */
export const describeToolCall = (call: ClaudeToolCall, cwd?: string) =>
  describeRequest(toPermissionRequest(call), { kind: 'pet', cwd })
