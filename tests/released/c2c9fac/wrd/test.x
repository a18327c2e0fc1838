in the beautiful town the dog will this boy see who sought the apple happily .
in the beautiful dog town the will see this boy who sought the apple happily .
quickly the behind new temple the dancer called the teacher then .
quickly behind the new temple the then dancer called the teacher .
the writers read novel with the good singer the .
writers read the the novel with the good singer .
I ate the banana palace behind an old .
ate the banana behind I an old palace .
who that friend showed the big bag to the writer ran to the beautiful school quickly .
that friend to who showed the big bag the writer ran to the beautiful school quickly .
the poor girls came a to big house near the village .
the poor girls came house to a big near the village .
we sent the letter to three today forests secretly .
we sent the today letter to three forests secretly .
I will today go to the house .
I will go to today the house .
I called poor friend yesterday a again .
a I called poor friend yesterday again .
the poor famous dancer who followed a tall friend praised the friend .
the poor dancer who followed a tall praised the famous friend friend .
