export const usageCatalog = {
  labels: {
    fiveHour: '5 hours',
    sevenDay: 'Weekly',
    spendLimit: 'Spend limit',
    resetsAt: 'Resets {time}',
    wasReset: 'Reset {time}',
    weekdayTime: '{timestamp, date, ::E} {time}',
    measuredNow: 'Updated just now',
    measuredAgo: 'Updated {age} ago',
    input: 'Input',
    output: 'Output',
    cacheRead: 'Cache read',
    cacheWrite: 'Cache write',
    total: 'Total',
    date: 'Day',
    session: 'Session',
    dailyTokens: 'Tokens in the last 7 days',
    sessionTokens: '{count} tokens used',
    noTokens: 'No tokens were used in the last 7 days.',
  },
  notices: {
    nearLimit:
      '{source}: {percent}% of the {window, select, five_hour {5-hour} seven_day {weekly} other {{label}}} limit is used.',
    resetsAt: 'It resets {time}.',
    reset: '{source}: the {window, select, five_hour {5-hour} seven_day {weekly} other {{label}}} limit has reset.',
    open: 'See usage',
  },
  command: {
    description: 'Show the subscription quota and the tokens used',
    json: 'Print the quota as JSON',
    tokens: 'With --json, print the tokens of each session and day instead',
    noQuota:
      'No quota figure yet. With a subscription, one arrives after the next reply while Bori runs; an API key has none.',
  },
  errors: {
    timedOut: 'Counting tokens took more than {seconds} seconds. Try again.',
  },
}
