/** Names a constraint that a schema checks with `refine`. src/common/schema-issues.ts has the text of each. */
export type RequirementCode = 'apiKey' | 'hotkey' | 'sipAddress' | 'sipAuthName' | 'sipUsername'

/** Returns the options of a `refine` check whose issue carries `requirement`. */
export function createRefineOptions(requirement: RequirementCode): { params: { requirement: RequirementCode } } {
  return { params: { requirement } }
}
