/** Tokens whose logit is this far below the maximum are excluded, regardless of lexicon cost. */
const MAX_LOGIT_DISTANCE = 10

/** Returns the `count` most probable tokens with id up to `maxToken`, in descending order, excluding `suppressed`. */
export function getTopTokens(
  logits: Float32Array,
  maxToken: number,
  suppressed: ReadonlySet<number>,
  count: number,
): { token: number; logProbability: number }[] {
  const getLogit = (token: number): number => logits[token] as number
  let bestToken = maxToken
  for (let token = 0; token < maxToken; token++)
    if (getLogit(token) > getLogit(bestToken) && !suppressed.has(token)) bestToken = token
  const candidates = [bestToken]
  for (let token = 0; token <= maxToken; token++) {
    if (getLogit(token) > getLogit(bestToken) - MAX_LOGIT_DISTANCE && token !== bestToken && !suppressed.has(token))
      candidates.push(token)
  }
  const logOffset = Math.log(getTokenProbability(logits, bestToken)) - getLogit(bestToken)
  return candidates
    .sort((a, b) => getLogit(b) - getLogit(a))
    .slice(0, count)
    .map((token) => ({ token, logProbability: getLogit(token) + logOffset }))
}

export function getTokenProbability(logits: Float32Array, token: number): number {
  const tokenLogit = logits[token] as number
  let total = 0
  for (let otherToken = 0; otherToken < logits.length; otherToken++) {
    const difference = (logits[otherToken] as number) - tokenLogit
    if (difference > -16) total += Math.exp(difference)
  }
  return 1 / total
}

/**
 * Returns the index at which `tokens` start to repeat cyclically, or undefined. A short cycle needs many repetitions,
 * because digits in a phone number also repeat; a sentence-length cycle needs only one.
 */
export function findLoopStart(tokens: readonly number[]): number | undefined {
  for (let period = 1; period <= tokens.length / 2; period++) {
    let matchCount = 0
    while (matchCount + period < tokens.length && tokens.at(-1 - matchCount) === tokens.at(-1 - matchCount - period))
      matchCount++
    if (matchCount >= Math.max(period, period < 6 ? 20 : 8)) return tokens.length - matchCount
  }
  return undefined
}
