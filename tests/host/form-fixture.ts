/** One field of each type that MCP elicitation defines. */
export const requestedSchema = {
  type: 'object',
  required: ['email', 'seats', 'room'],
  properties: {
    email: { type: 'string', title: 'Email', format: 'email', description: 'For the receipt' },
    seats: { type: 'integer', title: 'Seats', minimum: 1, maximum: 8, default: 2 },
    room: {
      type: 'string',
      title: 'Room',
      oneOf: [
        { const: 's', title: 'Small' },
        { const: 'l', title: 'Large' },
      ],
    },
    extras: {
      type: 'array',
      title: 'Extras',
      maxItems: 2,
      items: { type: 'string', enum: ['Tea', 'Cake', 'Map'] },
      default: ['Tea'],
    },
    remind: { type: 'boolean', title: 'Remind me', default: true },
    day: { type: 'string', title: 'Day', format: 'date' },
    start: { type: 'string', title: 'Start', format: 'date-time', default: '2027-03-15T05:30:00.000Z' },
    site: { type: 'string', title: 'Site', format: 'uri' },
    budget: { type: 'number', title: 'Budget', minimum: 0.5 },
    code: { type: 'string', title: 'Code', minLength: 2, maxLength: 3 },
    floor: { type: 'string', title: 'Floor', enum: ['1', '2'], enumNames: ['Ground', 'Top'] },
  },
}
