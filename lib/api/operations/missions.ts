import { byIdSchema, pageOf } from '@/lib/base/schemas'
import { createMission, getMission, listMissions, updateMission } from '@/lib/subjects/missions/missions'
import {
  createMissionSchema,
  listMissionsSchema,
  missionSchema,
  updateMissionSchema,
} from '@/lib/subjects/missions/schemas'
import { archiveMission, restoreMission } from '@/lib/workflows/execution/archive-mission'
import { creation, operation } from '../operation'

export const missionOperations = {
  listMissions: operation({
    http: 'GET /api/missions',
    summary: 'List missions. Archived ones are left out unless asked for',
    input: listMissionsSchema,
    output: pageOf(missionSchema),
    run: listMissions,
  }),
  createMission: creation({
    http: 'POST /api/missions',
    summary: 'Create a mission, owned by the caller',
    input: createMissionSchema,
    output: missionSchema,
    status: 201,
    create: createMission,
    replay: getMission,
  }),
  getMission: operation({
    http: 'GET /api/missions/{id}',
    summary: 'Read a mission',
    input: byIdSchema,
    output: missionSchema,
    run: getMission,
  }),
  updateMission: operation({
    http: 'PATCH /api/missions/{id}',
    summary: 'Rename a mission or change its owners',
    input: updateMissionSchema,
    output: missionSchema,
    run: updateMission,
  }),
  archiveMission: operation({
    http: 'POST /api/missions/{id}/archive',
    summary: 'Archive a mission: pause its schedules, and cancel its runs that have not begun',
    input: byIdSchema,
    output: missionSchema,
    run: archiveMission,
  }),
  restoreMission: operation({
    http: 'POST /api/missions/{id}/restore',
    summary: 'Restore an archived mission. Its schedules stay paused',
    input: byIdSchema,
    output: missionSchema,
    run: restoreMission,
  }),
}
