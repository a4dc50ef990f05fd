/** Returns a pattern that matches wherever one of `patterns` does. */
export function combinePatterns(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join('|'))
}

export function matchesAny(text: string, ...patterns: RegExp[]): boolean {
  return patterns.some((pattern) => pattern.test(text))
}
