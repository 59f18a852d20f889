# yaml-language-server: $schema=../public/studio.schema.json
agents:
  # An agent with a systemPrompt is built-in: Studio runs it against the AI provider of the AI_* settings.
  - name: writing-tips
    mission: Team
    description: Suggests one way to write more clearly.
    systemPrompt: You coach a support team on clear writing. You answer in three sentences at most.
    schedule:
      cron: "0 9 * * MON"
      timezone: Europe/Paris
      taskPrompt: Give this week's tip, with an example.
    limits: { maxTokensPerDay: 20000, maxConcurrentTasks: 1 }
    permissions: { trigger: [admin, member] }

  # Without one, these are settings for the remote agent with this slug. Its schedules wait until it registers.
  - name: report-writer
    mission: Reports
    schedules:
      - name: weekly
        cron: "30 7 * * FRI"
        timezone: America/New_York
        input: { topic: Support }
      - name: month-end
        cron: "0 18 L * *"
        timezone: America/New_York
        input: { topic: Sales }
        pauseAfterFailures: 3
