import { omit, pick } from 'es-toolkit'
import { z } from 'zod'
import { present } from './present'
import { type Tool, tool } from './tool'
import * as views from './views'

/**
 * All that an assistant can do. A model may be misled by what it reads, so nothing here approves, answers an agent,
 * edits, deletes, chooses who gets a result, or touches keys, people or limits, a schedule's timeout included.
 */
export const TOOLS: Tool[] = [
  tool({
    name: 'list_agents',
    operation: 'listAgents',
    advice: 'Only one that is schedulable can be given a schedule. Other tools take its name as "agent".',
    fields: ['search', 'schedulable'],
    show: views.showPage(views.showAgent),
  }),
  tool({
    name: 'get_agent_form',
    operation: 'getAgentForm',
    advice: "Its fields are the keys of a schedule's input. Read it before you create a schedule.",
    fields: ['name', 'missionId'],
    show: (view) => present(view, ['live'], ['form', 'notice']),
  }),
  tool({
    name: 'list_missions',
    operation: 'listMissions',
    advice: 'A mission groups schedules. You can create a schedule only in one that has "mine": true.',
    fields: ['search', 'mine'],
    show: views.showPage(views.showMission),
  }),
  tool({
    name: 'create_mission',
    operation: 'createMission',
    advice: 'Use it only when none of your missions fits.',
    fields: ['name', 'description'],
    show: views.showMission,
  }),
  tool({
    name: 'list_calendars',
    operation: 'listCalendars',
    advice: 'A schedule that has one in its calendarIds does not run on those days.',
    fields: [],
    show: (page) => ({ ...page, items: page.items.map((calendar) => pick(calendar, ['id', 'name', 'holidays'])) }),
  }),
  tool({
    name: 'list_schedules',
    operation: 'listSchedules',
    advice: 'Each has its timing, its state, its next run and any trouble. "search" looks in their names.',
    fields: ['search', 'agent', 'missionId', 'state', 'trouble', 'mine'],
    show: views.showPage(views.showSchedule),
  }),
  tool({
    name: 'get_schedule',
    operation: 'getSchedule',
    advice: 'It adds the input, the policies, the recent runs and, in "blocked", what you may not do to it and why.',
    fields: ['id'],
    show: views.showWholeSchedule,
  }),
  tool({
    name: 'preview_schedule',
    operation: 'previewSchedule',
    title: 'Say when a schedule would run, before it is saved',
    advice:
      'Give one of cron, every, at and after, and a timezone such as Europe/Paris. It answers with the timing in ' +
      'words, the next slots and warnings. With an agent, it also sizes the runs against its budget.',
    fields: [...views.TIMING, ...views.CALENDAR, 'agent', 'missionId'],
    show: (preview) => omit(preview, ['asksDuration']),
  }),
  tool({
    name: 'create_schedule',
    operation: 'createSchedule',
    advice:
      'It is active at once, and each run may cost money, so preview it and have the person confirm. Give one of ' +
      "cron, every, at and after, and the person's timezone, such as Europe/Paris. The input follows " +
      'get_agent_form, and its text may hold {{studio.date}}, {{studio.since}} or {{studio.previousResult}}.',
    fields: ['missionId', 'agent', 'name', 'input', ...views.TIMING, ...views.CALENDAR, ...views.POLICIES],
    hints: { openWorldHint: true },
    show: views.showSchedule,
  }),
  tool({
    name: 'pause_schedule',
    operation: 'pauseSchedule',
    advice:
      'Its runs that have not begun are cancelled, and a job under way finishes. With "until", it resumes by itself ' +
      'at that instant. The note tells its owners why.',
    fields: ['id', 'note', 'until'],
    hints: { destructiveHint: true },
    show: views.showSchedule,
  }),
  tool({
    name: 'resume_schedule',
    operation: 'resumeSchedule',
    advice: 'The slots that fell in the pause are not run.',
    fields: ['id'],
    hints: { openWorldHint: true },
    show: views.showSchedule,
  }),
  tool({
    name: 'run_schedule',
    operation: 'triggerSchedule',
    advice:
      'This starts one extra run, which may cost money and do whatever its agent does. It answers at once: follow ' +
      'the run with get_run. A run that is pending_approval waits for a person, and you cannot approve it.',
    fields: ['id'],
    hints: { destructiveHint: true, openWorldHint: true },
    show: (started) => present(started, ['status', 'runId'], ['message']),
  }),
  tool({
    name: 'explain_schedule',
    operation: 'explainSchedule',
    advice:
      'Use it for "why did it not run at 9:00?", or for a slot to come. Give "at" with an offset, as in ' +
      '2030-01-31T09:00+01:00. If that minute has no slot, ask again about previousSlot or nextSlot.',
    fields: ['id', 'at'],
    show: ({ message, ...facts }) => ({ ...facts, ...present({ message }, [], ['message']) }),
  }),
  tool({
    name: 'list_runs',
    operation: 'listRuns',
    advice: 'For the latest result of a schedule, give its scheduleId and the state succeeded, then call get_run.',
    fields: ['search', 'scheduleId', 'agent', 'missionId', 'state', 'origin', 'forPerson', 'from', 'to'],
    show: views.showPage(views.showRun),
  }),
  tool({
    name: 'get_run',
    operation: 'getRun',
    title: 'Read the state, cost and result of a run',
    advice: 'A long result comes in parts: while nextOffset is not null, call again with it as the offset.',
    fields: ['id'],
    options: { offset: z.int().min(0).default(0).describe('Where in the result to go on from') },
    show: views.showRunWithResult,
  }),
  tool({
    name: 'get_usage',
    operation: 'getUsage',
    advice: '"total" covers every page. A cost leaves out what had no price, so report unpricedRuns beside it.',
    fields: ['from', 'to', 'by', 'missionId'],
    show: (usage) => ({
      ...pick(usage, ['from', 'to', 'total', 'nextCursor']),
      items: usage.items.map((item) => present(item, ['id', 'runs', 'tokens', 'cost', 'unpricedRuns'], ['name'])),
    }),
  }),
]
